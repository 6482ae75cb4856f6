// Plays the rounds of harness.py with tablic.go.

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

var said = bufio.NewWriter(os.Stdout)

func say(values ...any) {
	for _, value := range values {
		if truth, is := value.(bool); is {
			value = map[bool]int{true: 1}[truth]
		}
		fmt.Fprintf(said, "%d ", value)
	}
}

func sayView(view *View, round Round) {
	say(view.Side, view.Target, view.MoveMs, view.BankMs, view.Scores[view.Rules.Sides-1])
	say(int(10*view.Parameter("težina", 0)), view.Unseen, len(view.Options), len(view.Turns))
	if len(view.Turns) > 0 {
		last := view.Turns[len(view.Turns)-1]
		say(last.Seat, last.Card, last.Take)
	}
	var hidden Cards
	for _, hand := range round.Hands[:view.Rules.Players] {
		say(hand.Count())
		hidden += hand
	}
	for _, card := range round.Stock[:round.StockSize] {
		hidden += Only(Card(card))
	}
	say(round.StockSize, round.Hands[view.Seat], hidden)
	say(view.Pending == nil || round.Hands[view.Mover]&Only(view.Pending.Card) != 0, view.Sample().Stock != round.Stock)
	said.WriteByte('\n')
}

func main() {
	defer said.Flush()
	input, _ := io.ReadAll(os.Stdin)
	for lines := strings.Split(string(input), "\n"); len(lines) >= 3; lines = lines[3:] {
		view := NewView([]byte(lines[0])).Read([]byte(lines[1]))
		rules, round, numbers := view.Rules, view.Sample(), strings.Fields(lines[2])
		sayView(view, round)
		next := func() Cards {
			number, _ := strconv.ParseUint(numbers[0], 10, 64)
			numbers = numbers[1:]
			return Cards(number)
		}
		for seat := 0; seat < rules.Players; seat++ {
			round.Hands[seat] = next()
		}
		for place := round.StockSize - 1; place >= 0; place-- {
			round.Stock[place] = uint8(next())
		}
		for !round.Over {
			best, move := rules.BestMove(round.Hands[round.Mover], round.Table), Move{Card(next()), next()}
			if next() == 1 && round.Replay == NoCard {
				round.Replay = move.Card
			}
			moves, more := round.Moves()
			say(more, best.Card, best.Take, rules.CanTake(move.Card, next()))
			for _, each := range moves {
				say(each.Card, each.Take, rules.IsShort(each, round.Table))
			}
			round.Apply(move)
			say(round.Table, round.Mover, round.Hands[round.Mover])
			for side := 0; side < rules.Sides; side++ {
				say(round.Points(side))
			}
			said.WriteByte('\n')
		}
	}
}
