// The rules of Tablić and the bot protocol, for Go. A site has this file, so you need not upload it.
// To use it from several packages, keep a copy in a folder of its own, and change its package line.
// Names that begin with tb are this file's own.

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"math/bits"
	"math/rand"
	"os"
	"sort"
	"strings"
)

// Card is a number from 0 to 51, in the order AC AD AH AS 2C ... KS.
type Card int

// Cards is a set of cards, a bit each.
type Cards uint64

const (
	NoCard    Card = -1
	Nobody         = -1
	MostMoves      = 200

	tbRanks, tbSuits = "A23456789TJQK", "CDHS"
	tbPoint          = 64 // more than any number of cards
	tbMaxWork        = 200000
	tbNothingYet     = 1 << 30
)

func Only(card Card) Cards { return 1 << (card & 63) }

// CardNamed reads a name such as "TD", the ten of diamonds.
func CardNamed(name string) Card {
	return Card(4*strings.IndexByte(tbRanks, name[0]) + strings.IndexByte(tbSuits, name[1]))
}

func (card Card) String() string { return string([]byte{tbRanks[card/4], tbSuits[card%4]}) }

func (card Card) MarshalText() ([]byte, error) { return []byte(card.String()), nil }

func (card *Card) UnmarshalText(name []byte) error {
	*card = CardNamed(string(name))
	return nil
}

func (cards Cards) Count() int { return bits.OnesCount64(uint64(cards)) }

func (cards Cards) First() Card { return Card(bits.TrailingZeros64(uint64(cards)) & 63) }

// Each lists the cards of a set, in order.
func (cards Cards) Each() []Card {
	listed := make([]Card, 0, cards.Count())
	for ; cards != 0; cards &= cards - 1 {
		listed = append(listed, cards.First())
	}
	return listed
}

func (cards Cards) String() string { return fmt.Sprint(cards.Each()) }

func (cards Cards) MarshalJSON() ([]byte, error) { return json.Marshal(cards.Each()) }

func (cards *Cards) UnmarshalJSON(list []byte) error {
	var listed []Card
	err := json.Unmarshal(list, &listed)
	*cards = 0
	for _, card := range listed {
		*cards |= Only(card)
	}
	return err
}

func (cards Cards) topRank() int { return (bits.Len64(uint64(cards)) - 1) >> 2 & 15 }

// comesFirst tells whether the lowest card that is in only one of the sets is in this one.
func (cards Cards) comesFirst(other Cards) bool {
	differ := cards ^ other
	return differ&-differ&cards != 0
}

func tbOfRank(rank int) Cards { return 15 << (4 * rank & 63) }

// Move is a card and what it takes. The take of a lay-down is 0.
type Move struct {
	Card Card  `json:"card"`
	Take Cards `json:"take"`
}

type Turn struct {
	Seat int
	Move
}

// Rules is a rule set and a seating. A seat's side is seat % Sides.
type Rules struct {
	Players, Sides, MostCards, Sweep       int
	Values                                 [16][2]uint8 // by rank; the same twice, but for an ace with a choice
	Points                                 [64]int      // both tables are padded, which spares index checks
	FacesByRank, LastCardSweep, Challenges bool

	riders  Cards         // may count 0, and so go along with any group
	upTo    [21]Cards     // may count from 1 to this
	alike   [16]Cards     // what a rank takes without any adding
	sums    [16]uint32    // a bit for each sum that a rank takes
	dearest [16][16]uint8 // by rank and set of suits
	worth   [16][16]int   // likewise
}

func (rules *Rules) prepare(rank int) {
	for suits := 1; suits < 16; suits++ {
		cards := Cards(suits) << (4 * rank)
		best := cards.First()
		for _, card := range cards.Each() {
			if rules.Points[card] > rules.Points[best] {
				best = card
			}
		}
		rules.dearest[rank][suits], rules.worth[rank][suits] = uint8(best), rules.worthOf(cards)
	}
	if rules.FacesByRank && rank >= 10 {
		rules.alike[rank] = tbOfRank(rank)
		return
	}
	for _, own := range rules.Values[rank] {
		if own == 0 {
			rules.riders |= tbOfRank(rank)
			continue
		}
		rules.sums[rank] |= 1 << own
		for value := own; value <= 20; value++ {
			rules.upTo[value] |= tbOfRank(rank)
		}
	}
}

func (rules *Rules) PointsOf(cards Cards) (total int) {
	for ; cards != 0; cards &= cards - 1 {
		total += rules.Points[cards.First()]
	}
	return total
}

// BestTake is the take with most points, then most cards, or 0. On a very crowded table it may settle for a good one.
func (rules *Rules) BestTake(card Card, table Cards) Cards {
	return rules.bestForRank(int(card/4), table, rules.sumsIn(table))
}

// BestMove is the move of the house bot greedy: most points now, then most cards, or else the cheapest lay-down.
func (rules *Rules) BestMove(hand, table Cards) Move {
	onTable, best, bestGain := rules.sumsIn(table), Move{NoCard, 0}, -tbNothingYet
	for ; hand != 0; hand &= hand - 1 {
		card := hand.First()
		take, gain := Cards(0), -rules.Points[card]
		if Cards(onTable&rules.sums[card>>2])|table&rules.alike[card>>2] != 0 {
			take = rules.bestForRank(int(card>>2), table, onTable)
			gain = rules.worthOf(take) + tbPoint*rules.Points[card]
			if take == table {
				gain += tbPoint * rules.Sweep
			}
		}
		if gain > bestGain {
			best, bestGain = Move{card, take}, gain
		}
	}
	return best
}

// CanTake tells whether the cards split into one or more groups of the card's value.
func (rules *Rules) CanTake(card Card, take Cards) bool { return rules.fitting(card, take) != 0 }

// IsShort tells whether a legal move leaves cards that it could have taken too.
func (rules *Rules) IsShort(move Move, table Cards) bool {
	left := table &^ move.Take
	open := rules.sumsIn(left) & rules.sums[move.Card/4]
	if left&rules.alike[move.Card/4] != 0 {
		open |= 1
	}
	if move.Take == 0 {
		return open != 0
	}
	fitting := rules.fitting(move.Card, move.Take)
	return fitting&open != 0 || (fitting > 1 && left&rules.riders != 0)
}

func (rules *Rules) worthOf(cards Cards) (worth int) {
	for ; cards != 0; cards &= cards - 1 {
		worth += tbPoint*rules.Points[cards.First()] + 1
	}
	return worth
}

func (rules *Rules) valuesOf(rank int) []uint8 {
	both := &rules.Values[rank]
	if both[0] == both[1] {
		return both[:1]
	}
	return both[:]
}

// sumsIn has bit n set if some of the cards add up to n.
func (rules *Rules) sumsIn(cards Cards) uint32 {
	sums := uint32(1)
	for cards &= rules.upTo[20]; cards != 0; cards &= cards - 1 {
		own := rules.Values[cards.First()>>2]
		sums |= sums<<(own[0]&31) | sums<<(own[1]&31)
	}
	return sums
}

func (rules *Rules) bestForRank(rank int, table Cards, onTable uint32) Cards {
	best := table & rules.alike[rank]
	for open := onTable & rules.sums[rank]; open != 0; open &= open - 1 {
		take, gain := rules.mostFor(bits.TrailingZeros32(open), table, tbNothingYet), 1
		if best != 0 {
			gain = rules.worthOf(take) - rules.worthOf(best)
		}
		if gain > 0 || (gain == 0 && take.comesFirst(best)) {
			best = take
		}
	}
	return best
}

// mostFor needs cards that hold a group. Takes that lose `lost` or more are of no interest.
func (rules *Rules) mostFor(value int, cards Cards, lost int) Cards {
	members := cards & rules.upTo[value]
	search := tbSearch{rules, value, tbMaxWork, lost, 0}
	search.split(members, 0, 0)
	if search.lost == lost {
		return 0
	}
	return members&^search.dropped | cards&rules.riders
}

// fitting has a bit for each value of the card under which the take is whole. Bit 0 is for a take without adding.
func (rules *Rules) fitting(card Card, take Cards) (fitting uint32) {
	if take != 0 && take&^rules.alike[card/4] == 0 {
		fitting = 1
	}
	for open := rules.sumsIn(take) & rules.sums[card/4]; open != 0; open &= open - 1 {
		if rules.mostFor(bits.TrailingZeros32(open), take, 1) == take {
			fitting |= open & -open
		}
	}
	return fitting
}

// takes lists every take of a card, and the lay-down. It stops once there are more than MostMoves.
func (rules *Rules) takes(card Card, table Cards) tbTakes {
	var all, groups tbTakes
	for _, other := range (table & rules.alike[card/4]).Each() {
		groups.add(Only(other))
	}
	all.addUnions(groups, 0)
	for open := rules.sums[card/4]; open != 0; open &= open - 1 {
		groups = groups[:0]
		rules.addGroups(table, 0, bits.TrailingZeros32(open), &groups)
		all.addUnions(groups, table&rules.riders)
	}
	sort.Slice(all, func(i, j int) bool {
		larger := all[i].Count() - all[j].Count()
		return larger > 0 || (larger == 0 && all[i].comesFirst(all[j]))
	})
	return append(all, 0)
}

func (rules *Rules) addGroups(left, group Cards, need int, found *tbTakes) {
	for left &= rules.upTo[need]; len(*found) <= MostMoves && rules.sumsIn(left)>>need&1 != 0; {
		card := left.First()
		left ^= Only(card)
		for _, value := range rules.valuesOf(int(card / 4)) {
			if int(value) == need {
				found.add(group | Only(card))
			} else if value > 0 && int(value) < need {
				rules.addGroups(left, group|Only(card), need-int(value), found)
			}
		}
	}
}

// tbTakes holds no take twice, and is full once it holds more than MostMoves.
type tbTakes []Cards

func (takes *tbTakes) add(take Cards) {
	if len(*takes) > MostMoves {
		return
	}
	for _, known := range *takes {
		if known == take {
			return
		}
	}
	*takes = append(*takes, take)
}

func (takes *tbTakes) addUnions(groups tbTakes, riders Cards) {
	unions := append(tbTakes(nil), groups...)
	for i := 0; i < len(unions); i++ { // the list grows as it is walked
		take := unions[i]
		for _, group := range groups {
			if take&group == 0 {
				unions.add(take | group)
			}
		}
		for left := riders &^ take; left != 0; left &= left - 1 {
			unions.add(take | left&-left)
		}
		takes.add(take)
	}
}

// tbSearch looks for the groups of one value that leave least behind: fewest points, then fewest cards, then the highest.
type tbSearch struct {
	rules             *Rules
	value, work, lost int
	dropped           Cards
}

func (search *tbSearch) isSpent() bool { return search.work < 0 && search.lost != tbNothingYet }

func (search *tbSearch) split(left, dropped Cards, lost int) {
	for lost < search.lost || (lost == search.lost && search.dropped.comesFirst(dropped)) {
		if left == 0 {
			search.dropped, search.lost = dropped, lost
			return
		}
		rank := left.topRank()
		search.group(left, rank, search.value, dropped, lost)
		if search.isSpent() {
			return
		}
		gone := left & tbOfRank(rank) &^ search.rules.riders
		left &^= tbOfRank(rank)
		dropped |= gone
		lost += search.rules.worth[rank][gone>>(4*rank)&15]
	}
}

// group adds a card of this rank to a group that lacks `need`, and finishes it with ranks that are no higher.
func (search *tbSearch) group(left Cards, rank, need int, dropped Cards, lost int) {
	if search.work--; search.isSpent() {
		return
	}
	rules := search.rules
	rank &= 15
	left ^= Only(Card(rules.dearest[rank][left>>(4*rank)&15]))
	for _, own := range rules.valuesOf(rank) {
		if rest := need - int(own); rest == 0 {
			search.split(left, dropped, lost)
		} else if own > 0 && rest > 0 {
			for next := left & rules.upTo[rest] & (Only(Card(4*rank+4)) - 1); next != 0; next &^= tbOfRank(next.topRank()) {
				search.group(left, next.topRank(), rest, dropped, lost)
			}
		}
	}
}

// Round is a round with all its cards. Copy it by assignment.
type Round struct {
	Rules                                 *Rules
	Hands, Piles                          [4]Cards
	Table                                 Cards
	Sweeps                                [4]int
	Stock                                 [52]uint8 // its first StockSize cards, dealt from the end
	StockSize, Leader, Mover, LastCapture int
	Replay                                Card // the card that must be played again after a challenge, or NoCard
	Over                                  bool
}

// Moves lists the mover's legal moves in the protocol's order. Past MostMoves, only each card's best take is listed.
func (round *Round) Moves() (moves []Move, more bool) {
	rules, hand := round.Rules, round.playable().Each()
	var listed []Move
	for _, card := range hand {
		for _, take := range rules.takes(card, round.Table) {
			listed = append(listed, Move{card, take})
		}
	}
	if more = len(listed) > MostMoves; more {
		listed = listed[:0]
		for _, card := range hand {
			if take := rules.BestTake(card, round.Table); take != 0 {
				listed = append(listed, Move{card, take})
			}
			listed = append(listed, Move{card, 0})
		}
	}
	moves = listed[:0]
	for _, move := range listed {
		if round.Replay == NoCard || !rules.IsShort(move, round.Table) {
			moves = append(moves, move)
		}
	}
	return moves, more
}

// Apply makes a legal move, which it does not check. A short move stands, as if nobody had challenged it.
func (round *Round) Apply(move Move) {
	rules, side := round.Rules, round.Mover
	round.Hands[round.Mover] ^= Only(move.Card)
	if round.Mover++; round.Mover == rules.Players {
		round.Mover = 0
	}
	round.Replay = NoCard
	round.Over = round.Hands[round.Mover] == 0 && round.StockSize == 0
	if move.Take == 0 {
		round.Table |= Only(move.Card)
	} else {
		if side >= rules.Sides {
			side -= rules.Sides
		}
		round.Table ^= move.Take
		round.Piles[side] |= move.Take | Only(move.Card)
		round.LastCapture = side
		if round.Table == 0 && (!round.Over || rules.LastCardSweep) {
			round.Sweeps[side]++
		}
	}
	if round.Over {
		if side = round.LastCapture; side == Nobody {
			side = (round.Leader + rules.Players - 1) % rules.Players % rules.Sides // the dealer's
		}
		round.Piles[side] |= round.Table
		round.Table = 0
	} else if round.Hands[round.Mover] == 0 {
		size := round.StockSize / rules.Players
		if size > 6 {
			size = 6
		}
		for step := 0; step < rules.Players; step++ {
			round.deal((round.Leader+step)%rules.Players, size)
		}
	}
}

// PlayOut plays the round to its end with BestMove for every seat, and returns how many moves that took.
func (round *Round) PlayOut() (moves int) {
	for ; !round.Over; moves++ {
		round.Apply(round.Rules.BestMove(round.playable(), round.Table))
	}
	return moves
}

// Points is a side's points in this round. The bonus for most cards is included once it is over.
func (round *Round) Points(side int) int {
	rules, bonus := round.Rules, round.Rules.MostCards
	for other := 0; other < rules.Sides; other++ {
		if !round.Over || (other != side && round.Piles[other].Count() >= round.Piles[side].Count()) {
			bonus = 0
		}
	}
	return rules.PointsOf(round.Piles[side]) + rules.Sweep*round.Sweeps[side] + bonus
}

func (round *Round) playable() Cards {
	if round.Replay != NoCard {
		return Only(round.Replay)
	}
	return round.Hands[round.Mover]
}

func (round *Round) deal(seat, count int) {
	for ; count > 0; count-- {
		round.StockSize--
		round.Hands[seat] |= Only(Card(round.Stock[round.StockSize]))
	}
}

// View is what one seat can see. It is made from a `start` request, and Read takes each later one.
type View struct {
	Rules                           *Rules
	Seat, Side, Target, MoveMs      int
	Random                          *rand.Rand // seeded for each game, so that a match repeats
	Turns                           []Turn     // this round's moves so far
	Hand, Table, Unseen             Cards
	Captured                        []Cards // by side, like Sweeps and Scores
	Sweeps, Scores, HandSizes       []int
	RoundNumber, Stock, LastCapture int
	BankMs                          int
	Mover                           int   // an opponent, when you are asked to challenge
	Pending                         *Move // the move that you may challenge, or nil
	Replay                          Card
	Options                         []Move
	MoreOptions                     bool

	parameters map[string]float64
	values     []tbValue
}

type tbValue struct {
	Move
	Value *float64 `json:"value"`
}

func tbParse(line []byte, into interface{}) {
	if err := json.Unmarshal(line, into); err != nil {
		panic(err)
	}
}

func NewView(startLine []byte) *View {
	start := struct {
		Seat, Players, Target int
		Teams                 bool
		Seed                  int64
		Parameters            map[string]float64
		Limits                map[string]int
		Rules                 struct {
			Values        map[string][]int
			Points        map[Card]int
			Faces         string
			MostCards     int `json:"most_cards"`
			Sweep         int
			LastCardSweep bool `json:"last_card_sweep"`
			Challenges    bool
		}
	}{Players: 2}
	tbParse(startLine, &start)
	given := start.Rules
	rules := &Rules{Players: start.Players, Sides: start.Players, MostCards: given.MostCards, Sweep: given.Sweep}
	rules.FacesByRank, rules.LastCardSweep, rules.Challenges = given.Faces == "rank", given.LastCardSweep, given.Challenges
	if start.Teams {
		rules.Sides = 2
	}
	for card, points := range given.Points {
		rules.Points[card] = points
	}
	for rank, name := range tbRanks {
		values := given.Values[string(name)]
		rules.Values[rank] = [2]uint8{uint8(values[0]), uint8(values[len(values)-1])}
		rules.prepare(rank)
	}
	for _, rider := range rules.riders.Each() {
		rules.alike[rider/4] = rules.riders
	}
	return &View{
		Rules: rules, Seat: start.Seat, Side: start.Seat % rules.Sides, Target: start.Target,
		MoveMs: start.Limits["move_ms"], Random: rand.New(rand.NewSource(start.Seed)), parameters: start.Parameters,
	}
}

// Parameter is a number from bot.toml or --param.
func (view *View) Parameter(name string, otherwise float64) float64 {
	if value, given := view.parameters[name]; given {
		return value
	}
	return otherwise
}

// Explain says what you think a move is worth, the higher the better. Your replay shows it on the cards.
func (view *View) Explain(move Move, value float64) {
	explained := tbValue{move, &value}
	if math.IsNaN(value) || math.IsInf(value, 0) {
		explained.Value = nil
	}
	if len(view.values) < MostMoves {
		view.values = append(view.values, explained)
	}
}

func (view *View) Read(line []byte) *View {
	request := struct {
		Round, Stock   int
		Hand, Table    Cards
		Captured       []Cards
		Sweeps, Scores []int
		HandSizes      []int `json:"hand_sizes"`
		LastCapture    int   `json:"last_capture"` // null leaves it as it is
		BankMs         int   `json:"bank_ms"`
		MoreOptions    bool  `json:"more_options"`
		Challenged     bool
		Options        []Move
		Move           *Turn
		Recent         []struct {
			Round int
			Turn
		}
	}{LastCapture: Nobody}
	tbParse(line, &request)
	if request.Round != view.RoundNumber {
		view.RoundNumber, view.Turns = request.Round, nil
	}
	for _, recent := range request.Recent {
		if recent.Round == request.Round {
			view.Turns = append(view.Turns, recent.Turn)
		}
	}
	view.Hand, view.Table, view.Captured, view.Stock = request.Hand, request.Table, request.Captured, request.Stock
	view.Sweeps, view.Scores, view.HandSizes = request.Sweeps, request.Scores, request.HandSizes
	view.LastCapture, view.BankMs = request.LastCapture, request.BankMs
	view.Options, view.MoreOptions, view.values = request.Options, request.MoreOptions, nil
	view.Mover, view.Pending, view.Replay = view.Seat, nil, NoCard
	view.Unseen = (Only(52) - 1) &^ (view.Hand | view.Table)
	for _, pile := range view.Captured {
		view.Unseen &^= pile
	}
	if request.Move != nil {
		view.Mover, view.Pending, view.Options = request.Move.Seat, &request.Move.Move, nil
		view.Unseen &^= Only(view.Pending.Card)
	} else if request.Challenged {
		view.Replay = view.Options[0].Card
	}
	return view
}

// Sample is a round that looks the same from this seat, with the unseen cards dealt at random. A pending move is not yet made.
func (view *View) Sample() Round {
	round := Round{
		Rules: view.Rules, Table: view.Table, Leader: view.RoundNumber % view.Rules.Players,
		Mover: view.Mover, LastCapture: view.LastCapture, Replay: view.Replay,
	}
	copy(round.Piles[:], view.Captured)
	copy(round.Sweeps[:], view.Sweeps)
	for left := view.Unseen; left != 0; left &= left - 1 {
		place := uint64(view.Random.Uint32()) * uint64(round.StockSize+1) >> 32
		round.Stock[round.StockSize] = round.Stock[place]
		round.Stock[place] = uint8(left.First())
		round.StockSize++
	}
	round.Hands[view.Seat] = view.Hand
	if view.Pending != nil {
		round.Hands[view.Mover] = Only(view.Pending.Card)
	}
	for seat, size := range view.HandSizes {
		round.deal(seat, size-round.Hands[seat].Count())
	}
	return round
}

// RunTablic answers requests until input ends. With nil for `challenge`, the bot never challenges.
func RunTablic(play func(*View) Move, challenge func(*View) bool) {
	source, answers, path := os.Stdin, json.NewEncoder(os.Stdout), os.Getenv("TABLIC_REQUESTS")
	os.Stdout = os.Stderr // so that what the bot prints goes to its log
	if path != "" {
		var err error
		if source, err = os.Open(path); err != nil {
			fmt.Println("can't read the requests:", err)
			os.Exit(1)
		}
	}
	var view *View
	for input := bufio.NewReader(source); ; {
		line, _ := input.ReadBytes('\n')
		if len(line) == 0 {
			return
		}
		var request struct {
			ID      json.RawMessage
			Type    string
			Options []json.RawMessage
		}
		tbParse(line, &request)
		answer := map[string]interface{}{"id": request.ID}
		if path != "" {
			if _, err := input.Peek(1); err != nil {
				tablicBreakpoint()
			}
		}
		switch request.Type {
		case "play":
			offered := append([]Move(nil), view.Read(line).Options...) // the bot may sort its own
			move := play(view)
			answer["card"], answer["take"] = move.Card, move.Take
			for i, option := range offered {
				if option == move {
					tbParse(request.Options[i], &answer)
				}
			}
			if len(view.values) > 0 {
				answer["values"] = view.values
			}
		case "challenge":
			view.Read(line)
			answer["challenge"] = challenge != nil && challenge(view)
		case "start":
			view = NewView(line)
			fallthrough
		default:
			tbParse(request.Options[0], &answer)
		}
		if err := answers.Encode(answer); err != nil {
			panic(err)
		}
	}
}

// A debugger stops here, just before the last request of a file is played.
//
//go:noinline
func tablicBreakpoint() {}
