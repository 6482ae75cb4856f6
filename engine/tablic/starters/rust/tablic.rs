//! The rules of Tablić and the bot protocol, for Rust. A site has this file, so you need not upload it.
//!
//! A card is a number from 0 to 51, in the order AC AD AH AS 2C ... KS. `Cards` is a set of them, a bit each.
#![allow(dead_code)]

use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufReader, Write};

pub type Card = usize;
pub type Cards = u64;

pub const MOST_MOVES: usize = 200;
const RANKS: &str = "A23456789TJQK";
const SUITS: &str = "CDHS";
const POINT: i32 = 64; // more than any number of cards
const MAX_WORK: i32 = 200_000;
const NOTHING_YET: i32 = 1 << 30;

#[inline]
pub fn only(card: Card) -> Cards {
    1 << card
}

/// The cards of a set, in order.
#[inline]
pub fn each(mut cards: Cards) -> impl Iterator<Item = Card> {
    std::iter::from_fn(move || {
        let card = (cards != 0).then(|| cards.trailing_zeros() as Card);
        cards &= cards.wrapping_sub(1);
        card
    })
}

/// Reads a name such as "TD", the ten of diamonds.
pub fn card(name: &str) -> Card {
    4 * RANKS.find(&name[..1]).expect("a rank") + SUITS.find(&name[1..]).expect("a suit")
}

pub fn name(card: Card) -> String {
    [&RANKS[card / 4..][..1], &SUITS[card % 4..][..1]].concat()
}

pub fn names(cards: Cards) -> Vec<String> {
    each(cards).map(name).collect()
}

#[inline]
fn top_rank(cards: Cards) -> usize {
    (63 - cards.leading_zeros() as usize) / 4
}

#[inline]
fn of_rank(rank: usize) -> Cards {
    15 << (4 * rank)
}

/// Whether the lowest card that is in only one of the sets is in the first.
#[inline]
fn comes_first(one: Cards, other: Cards) -> bool {
    let differ = one ^ other;
    differ & differ.wrapping_neg() & one != 0
}

/// The take of a lay-down is 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    pub card: Card,
    pub take: Cards,
}

impl Move {
    fn json_fields(self) -> String {
        format!(r#""card":"{}","take":{:?}"#, name(self.card), names(self.take))
    }
}

impl std::fmt::Debug for Move {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} [{}]", name(self.card), names(self.take).join(" "))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub seat: usize,
    pub played: Move,
}

/// A rule set and a seating. A seat's side is `seat % sides`.
#[derive(Clone, Debug)]
pub struct Rules {
    pub players: usize,
    pub sides: usize,
    /// By rank. The same twice, but for an ace with a choice. Both tables are padded, which spares index checks.
    pub values: [[usize; 2]; 16],
    pub points: [i32; 64],
    pub most_cards: i32,
    pub sweep: i32,
    pub faces_by_rank: bool,
    pub last_card_sweep: bool,
    pub challenges: bool,
    riders: Cards,             // may count 0, and so go along with any group
    up_to: [Cards; 21],        // may count from 1 to this
    alike: [Cards; 16],        // what a rank takes without any adding
    sums: [u32; 16],           // a bit for each sum that a rank takes
    dearest: [[u8; 16]; 16],   // by rank and set of suits
    worth: [[i32; 16]; 16],    // likewise
}

impl Rules {
    fn new(start: &Json) -> Rules {
        let (given, players) = (start.get("rules"), start.get("players").number().unwrap_or(2));
        let mut rules = Rules {
            players,
            sides: if start.get("teams").is_true() { 2 } else { players },
            values: [[0; 2]; 16],
            points: [0; 64],
            most_cards: given.get("most_cards").or_zero(),
            sweep: given.get("sweep").or_zero(),
            faces_by_rank: given.get("faces").text() == "rank",
            last_card_sweep: given.get("last_card_sweep").is_true(),
            challenges: given.get("challenges").is_true(),
            riders: 0,
            up_to: [0; 21],
            alike: [0; 16],
            sums: [0; 16],
            dearest: [[0; 16]; 16],
            worth: [[0; 16]; 16],
        };
        for card in 0..52 {
            rules.points[card] = given.get("points").get(&name(card)).or_zero();
        }
        for rank in 0..13 {
            let values: Vec<usize> = given.get("values").get(&RANKS[rank..][..1]).numbers();
            rules.values[rank] = [values[0], values[values.len() - 1]];
            rules.prepare(rank);
        }
        for rider in each(rules.riders) {
            rules.alike[rider / 4] = rules.riders;
        }
        rules
    }

    fn prepare(&mut self, rank: usize) {
        for suits in 1..16 {
            let cards = (suits as Cards) << (4 * rank);
            self.dearest[rank][suits] = each(cards).min_by_key(|&card| -self.points[card]).unwrap() as u8;
            self.worth[rank][suits] = self.worth_of(cards);
        }
        if self.faces_by_rank && rank >= 10 {
            self.alike[rank] = of_rank(rank);
            return;
        }
        for own in self.values[rank] {
            if own == 0 {
                self.riders |= of_rank(rank);
            } else {
                self.sums[rank] |= 1 << own;
                self.up_to[own..].iter_mut().for_each(|cards| *cards |= of_rank(rank));
            }
        }
    }

    #[inline]
    pub fn points_of(&self, cards: Cards) -> i32 {
        each(cards).map(|card| self.points[card]).sum()
    }

    /// The take with most points, then most cards, or 0. On a very crowded table it may settle for a good one.
    pub fn best_take(&self, card: Card, table: Cards) -> Cards {
        self.best_for_rank(card / 4, table, self.sums_in(table))
    }

    /// The move of the house bot greedy: most points now, then most cards, or else the cheapest lay-down.
    pub fn best_move(&self, hand: Cards, table: Cards) -> Move {
        let on_table = self.sums_in(table);
        let (mut best, mut best_gain) = (Move { card: 0, take: 0 }, i32::MIN);
        for card in each(hand) {
            let (mut take, mut gain) = (0, -self.points[card]);
            if (on_table & self.sums[card / 4]) as Cards | (table & self.alike[card / 4]) != 0 {
                take = self.best_for_rank(card / 4, table, on_table);
                let sweep = if take == table { self.sweep } else { 0 };
                gain = self.worth_of(take) + POINT * (self.points[card] + sweep);
            }
            if gain > best_gain {
                (best, best_gain) = (Move { card, take }, gain);
            }
        }
        best
    }

    /// Whether the cards split into one or more groups of the card's value.
    pub fn can_take(&self, card: Card, take: Cards) -> bool {
        self.fitting(card, take) != 0
    }

    /// Whether a legal move leaves cards that it could have taken too.
    pub fn is_short(&self, played: Move, table: Cards) -> bool {
        let (left, rank) = (table & !played.take, played.card / 4);
        let open = (self.sums_in(left) & self.sums[rank]) | u32::from(left & self.alike[rank] != 0);
        if played.take == 0 {
            return open != 0;
        }
        let fitting = self.fitting(played.card, played.take);
        fitting & open != 0 || (fitting > 1 && left & self.riders != 0)
    }

    #[inline]
    fn worth_of(&self, cards: Cards) -> i32 {
        each(cards).map(|card| POINT * self.points[card] + 1).sum()
    }

    #[inline]
    fn values_of(&self, rank: usize) -> &[usize] {
        let both = &self.values[rank];
        &both[usize::from(both[0] == both[1])..]
    }

    /// Bit n says that some of the cards add up to n.
    #[inline]
    fn sums_in(&self, cards: Cards) -> u32 {
        each(cards & self.up_to[20]).fold(1, |sums, card| {
            let [low, high] = self.values[card / 4];
            sums | (sums << low) | (sums << high)
        })
    }

    #[inline]
    fn best_for_rank(&self, rank: usize, table: Cards, on_table: u32) -> Cards {
        let mut best = table & self.alike[rank];
        for value in each((on_table & self.sums[rank]).into()) {
            let take = self.most_for(value, table, NOTHING_YET);
            let gain = if best == 0 { 1 } else { self.worth_of(take) - self.worth_of(best) };
            if gain > 0 || (gain == 0 && comes_first(take, best)) {
                best = take;
            }
        }
        best
    }

    /// The caller knows that the cards hold a group. Takes that lose `lost` or more are of no interest.
    #[inline]
    fn most_for(&self, value: usize, cards: Cards, lost: i32) -> Cards {
        let members = cards & self.up_to[value];
        let mut search = Search { rules: self, value, work: MAX_WORK, lost, dropped: 0 };
        search.split(members, 0, 0);
        if search.lost == lost { 0 } else { (members & !search.dropped) | (cards & self.riders) }
    }

    /// The values of the card under which the take is whole, a bit each. Bit 0 is for a take without adding.
    fn fitting(&self, card: Card, take: Cards) -> u32 {
        let without_adding = u32::from(take != 0 && take & !self.alike[card / 4] == 0);
        each((self.sums_in(take) & self.sums[card / 4]).into())
            .filter(|&value| self.most_for(value, take, 1) == take)
            .fold(without_adding, |fitting, value| fitting | (1 << value))
    }

    /// Every take of a card, and the lay-down. It stops once there are more than MOST_MOVES.
    fn takes(&self, card: Card, table: Cards) -> Vec<Cards> {
        let mut all = Vec::new();
        let mut groups: Vec<Cards> = each(table & self.alike[card / 4]).map(only).collect();
        add_unions(&groups, 0, &mut all);
        for value in each(self.sums[card / 4].into()) {
            groups.clear();
            self.add_groups(table, 0, value, &mut groups);
            add_unions(&groups, table & self.riders, &mut all);
        }
        all.push(0);
        all.sort_unstable_by_key(|take| std::cmp::Reverse((take.count_ones(), take.reverse_bits())));
        all
    }

    fn add_groups(&self, cards: Cards, group: Cards, need: usize, found: &mut Vec<Cards>) {
        let mut left = cards & self.up_to[need];
        while found.len() <= MOST_MOVES && (self.sums_in(left) >> need) & 1 != 0 {
            let card = left.trailing_zeros() as Card;
            left ^= only(card);
            for &value in self.values_of(card / 4) {
                if value == need {
                    add_new(found, group | only(card));
                } else if value > 0 && value < need {
                    self.add_groups(left, group | only(card), need - value, found);
                }
            }
        }
    }
}

fn add_unions(groups: &[Cards], riders: Cards, all: &mut Vec<Cards>) {
    let (mut takes, mut at) = (groups.to_vec(), 0);
    while let Some(&take) = takes.get(at) {
        for more in groups.iter().copied().chain(each(riders).map(only)).filter(|more| take & more == 0) {
            add_new(&mut takes, take | more);
        }
        add_new(all, take);
        at += 1;
    }
}

fn add_new(takes: &mut Vec<Cards>, take: Cards) {
    if takes.len() <= MOST_MOVES && !takes.contains(&take) {
        takes.push(take);
    }
}

/// Looks for the groups of one value that leave least behind: fewest points, then fewest cards, then the highest.
struct Search<'a> {
    rules: &'a Rules,
    value: usize,
    work: i32,
    lost: i32,
    dropped: Cards,
}

impl Search<'_> {
    #[inline]
    fn is_spent(&self) -> bool {
        self.work < 0 && self.lost != NOTHING_YET
    }

    #[inline]
    fn split(&mut self, mut left: Cards, mut dropped: Cards, mut lost: i32) {
        while lost < self.lost || (lost == self.lost && comes_first(self.dropped, dropped)) {
            if left == 0 {
                (self.dropped, self.lost) = (dropped, lost);
                return;
            }
            let rank = top_rank(left);
            self.group(left, rank, self.value, dropped, lost);
            if self.is_spent() {
                return;
            }
            let gone = left & of_rank(rank) & !self.rules.riders;
            left &= !of_rank(rank);
            dropped |= gone;
            lost += self.rules.worth[rank][(gone >> (4 * rank)) as usize & 15];
        }
    }

    /// Adds a card of this rank to a group that lacks `need`, and finishes it with ranks that are no higher.
    fn group(&mut self, cards: Cards, rank: usize, need: usize, dropped: Cards, lost: i32) {
        let rules = self.rules;
        self.work -= 1;
        if self.is_spent() {
            return;
        }
        let left = cards ^ only(rules.dearest[rank][(cards >> (4 * rank)) as usize & 15].into());
        for &own in rules.values_of(rank) {
            if own == need {
                self.split(left, dropped, lost);
            } else if own > 0 && own < need {
                let mut next = left & rules.up_to[need - own] & (only(4 * rank + 4) - 1);
                while next != 0 {
                    self.group(left, top_rank(next), need - own, dropped, lost);
                    next &= !of_rank(top_rank(next));
                }
            }
        }
    }
}

/// A list of moves. `more` says that some were left out.
#[derive(Clone, Debug, Default)]
pub struct Moves {
    pub list: Vec<Move>,
    pub more: bool,
}

/// A round with all its cards. Copy it by assignment.
#[derive(Clone, Copy)]
pub struct Round<'a> {
    pub rules: &'a Rules,
    pub hands: [Cards; 4],
    pub table: Cards,
    pub piles: [Cards; 4],
    pub sweeps: [i32; 4],
    /// Its first `stock_size` cards, dealt from the end.
    pub stock: [u8; 52],
    pub stock_size: usize,
    pub leader: usize,
    pub mover: usize,
    pub last_capture: Option<usize>,
    /// The card that must be played again after a challenge.
    pub replay: Option<Card>,
    pub over: bool,
}

impl Round<'_> {
    /// The mover's legal moves in the protocol's order. Past MOST_MOVES, only each card's best take is listed.
    pub fn moves(&self) -> Moves {
        let mut list = Vec::new();
        for card in each(self.playable()) {
            list.extend(self.rules.takes(card, self.table).into_iter().map(|take| Move { card, take }));
        }
        let more = list.len() > MOST_MOVES;
        if more {
            let ends = |card| [self.rules.best_take(card, self.table), 0].map(|take| Move { card, take });
            list = each(self.playable()).flat_map(ends).collect();
            list.dedup();
        }
        if self.replay.is_some() {
            list.retain(|&listed| !self.rules.is_short(listed, self.table));
        }
        Moves { list, more }
    }

    /// Makes a legal move, which it does not check. A short move stands, as if nobody had challenged it.
    #[inline]
    pub fn apply(&mut self, Move { card, take }: Move) {
        let (rules, seat) = (self.rules, self.mover);
        self.hands[seat] ^= only(card);
        self.mover = if seat + 1 == rules.players { 0 } else { seat + 1 };
        self.replay = None;
        self.over = self.hands[self.mover] == 0 && self.stock_size == 0;
        self.table ^= if take != 0 { take } else { only(card) };
        if take != 0 {
            let side = if seat < rules.sides { seat } else { seat - rules.sides };
            self.piles[side] |= take | only(card);
            self.last_capture = Some(side);
            self.sweeps[side] += i32::from(self.table == 0 && (!self.over || rules.last_card_sweep));
        }
        if self.over {
            let dealer = (self.leader + rules.players - 1) % rules.players;
            self.piles[self.last_capture.unwrap_or(dealer % rules.sides)] |= std::mem::take(&mut self.table);
        } else if self.hands[self.mover] == 0 {
            let size = (self.stock_size / rules.players).min(6);
            for step in 0..rules.players {
                self.deal((self.leader + step) % rules.players, size);
            }
        }
    }

    /// Plays the round to its end with `best_move` for every seat, and returns how many moves that took.
    pub fn play_out(&mut self) -> usize {
        let mut moves = 0;
        while !self.over {
            self.apply(self.rules.best_move(self.playable(), self.table));
            moves += 1;
        }
        moves
    }

    /// A side's points in this round. The bonus for most cards is included once it is over.
    pub fn points(&self, side: usize) -> i32 {
        let (rules, size) = (self.rules, self.piles[side].count_ones());
        let has_most = (0..rules.sides).all(|other| other == side || self.piles[other].count_ones() < size);
        let bonus = if self.over && has_most { rules.most_cards } else { 0 };
        rules.points_of(self.piles[side]) + rules.sweep * self.sweeps[side] + bonus
    }

    #[inline]
    fn playable(&self) -> Cards {
        self.replay.map_or(self.hands[self.mover], only)
    }

    #[inline]
    fn deal(&mut self, seat: usize, count: usize) {
        self.stock_size -= count;
        for &card in &self.stock[self.stock_size..][..count] {
            self.hands[seat] |= only(card.into());
        }
    }
}

/// SplitMix64, seeded for each game, so that a match repeats.
#[derive(Clone, Debug)]
pub struct Random(Cell<u64>);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(Cell::new(seed))
    }

    #[inline]
    pub fn bits(&self) -> u64 {
        self.0.set(self.0.get().wrapping_add(0x9E37_79B9_7F4A_7C15));
        let bits = (self.0.get() ^ (self.0.get() >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        bits ^ (bits >> 31)
    }

    #[inline]
    pub fn below(&self, limit: usize) -> usize {
        ((u128::from(self.bits()) * limit as u128) >> 64) as usize
    }

    /// From 0 up to 1.
    pub fn fraction(&self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// What one seat can see. It is made from a `start` request, and `read` takes each later one.
#[derive(Clone, Debug)]
pub struct View {
    pub rules: Rules,
    pub seat: usize,
    pub side: usize,
    pub target: i32,
    pub move_ms: u64,
    pub bank_ms: u64,
    pub random: Random,
    pub round_number: usize,
    /// This round's moves so far.
    pub turns: Vec<Turn>,
    pub hand: Cards,
    pub table: Cards,
    pub unseen: Cards,
    /// By side, like `sweeps` and `scores`.
    pub captured: Vec<Cards>,
    pub sweeps: Vec<i32>,
    pub scores: Vec<i32>,
    pub hand_sizes: Vec<usize>,
    pub stock: usize,
    pub last_capture: Option<usize>,
    /// An opponent, when you are asked to challenge.
    pub mover: usize,
    /// The move that you may challenge.
    pub pending: Option<Move>,
    pub replay: Option<Card>,
    pub options: Vec<Move>,
    pub more_options: bool,
    parameters: Vec<(String, f64)>,
    values: RefCell<Vec<(Move, f64)>>,
}

impl View {
    pub fn new(start_line: &str) -> View {
        let start = Json::parse(start_line);
        let (rules, seat): (Rules, usize) = (Rules::new(&start), start.get("seat").or_zero());
        let parameters = start.get("parameters").items.chunks(2).map(|pair| (pair[0].text(), pair[1].or_zero()));
        View {
            side: seat % rules.sides,
            rules,
            seat,
            target: start.get("target").or_zero(),
            move_ms: start.get("limits").get("move_ms").or_zero(),
            bank_ms: 0,
            random: Random::new(start.get("seed").or_zero()),
            round_number: 0,
            turns: Vec::new(),
            hand: 0,
            table: 0,
            unseen: 0,
            captured: Vec::new(),
            sweeps: Vec::new(),
            scores: Vec::new(),
            hand_sizes: Vec::new(),
            stock: 0,
            last_capture: None,
            mover: seat,
            pending: None,
            replay: None,
            options: Vec::new(),
            more_options: false,
            parameters: parameters.collect(),
            values: RefCell::default(),
        }
    }

    /// A number from bot.toml or --param.
    pub fn parameter(&self, name: &str, otherwise: f64) -> f64 {
        self.parameters.iter().find(|(own, _)| own == name).map_or(otherwise, |&(_, value)| value)
    }

    /// Says what you think a move is worth, the higher the better. Your replay shows it on the cards.
    pub fn explain(&self, option: Move, value: f64) {
        let mut values = self.values.borrow_mut();
        if values.len() < MOST_MOVES {
            values.push((option, value));
        }
    }

    pub fn read(&mut self, line: &str) {
        self.take_in(&Json::parse(line));
    }

    fn take_in(&mut self, request: &Json) {
        let round_number = request.get("round").or_zero();
        if round_number != self.round_number {
            self.turns.clear();
        }
        self.round_number = round_number;
        for turn in request.get("recent").items.iter().filter(|turn| turn.get("round").number() == Some(round_number)) {
            self.turns.extend(turn.as_move().map(|played| Turn { seat: turn.get("seat").or_zero(), played }));
        }
        self.hand = request.get("hand").cards();
        self.table = request.get("table").cards();
        self.captured = request.get("captured").items.iter().map(Json::cards).collect();
        self.pending = request.get("move").as_move();
        self.mover = request.get("move").get("seat").number().unwrap_or(self.seat);
        let seen = self.hand | self.table | self.pending.map_or(0, |pending| only(pending.card));
        self.unseen = self.captured.iter().fold((only(52) - 1) & !seen, |unseen, pile| unseen & !pile);
        self.sweeps = request.get("sweeps").numbers();
        self.scores = request.get("scores").numbers();
        self.hand_sizes = request.get("hand_sizes").numbers();
        self.stock = request.get("stock").or_zero();
        self.last_capture = request.get("last_capture").number();
        self.bank_ms = request.get("bank_ms").or_zero();
        self.options = request.get("options").items.iter().filter_map(Json::as_move).collect();
        self.more_options = request.get("more_options").is_true();
        self.replay = request.get("challenged").is_true().then(|| self.options[0].card);
        self.values.get_mut().clear();
    }

    /// A round that looks the same from this seat, with the unseen cards dealt at random. A pending move is not yet made.
    pub fn sample(&self) -> Round<'_> {
        let mut round = Round {
            rules: &self.rules,
            hands: [0; 4],
            table: self.table,
            piles: std::array::from_fn(|side| self.captured.get(side).copied().unwrap_or(0)),
            sweeps: std::array::from_fn(|side| self.sweeps.get(side).copied().unwrap_or(0)),
            stock: [0; 52],
            stock_size: 0,
            leader: self.round_number % self.rules.players,
            mover: self.mover,
            last_capture: self.last_capture,
            replay: self.replay,
            over: false,
        };
        for card in each(self.unseen) {
            round.stock[round.stock_size] = card as u8;
            round.stock.swap(round.stock_size, self.random.below(round.stock_size + 1));
            round.stock_size += 1;
        }
        round.hands[self.seat] = self.hand;
        if let Some(pending) = self.pending {
            round.hands[self.mover] = only(pending.card);
        }
        for (seat, size) in self.hand_sizes.iter().enumerate() {
            round.deal(seat, size.saturating_sub(round.hands[seat].count_ones() as usize));
        }
        round
    }

    fn answer(&self, chosen: Move, options: &[Json]) -> String {
        let describe = |&(option, value): &(Move, f64)| {
            let number = if value.is_finite() { format!("{value:?}") } else { "null".into() };
            format!(r#"{{{},"value":{number}}}"#, option.json_fields())
        };
        let values: Vec<String> = self.values.borrow().iter().map(describe).collect();
        let rest = if values.is_empty() { String::new() } else { format!(r#","values":[{}]"#, values.join(",")) };
        match options.iter().find(|option| option.as_move() == Some(chosen)) {
            Some(option) => format!("{}{rest}}}", &option.source[..option.source.len() - 1]),
            None => format!("{{{}{rest}}}", chosen.json_fields()),
        }
    }
}

/// Answers requests until input ends. The bot never challenges.
pub fn run(play: impl FnMut(&View) -> Move) {
    run_with_challenges(play, |_| false);
}

pub fn run_with_challenges(mut play: impl FnMut(&View) -> Move, mut challenge: impl FnMut(&View) -> bool) {
    let file = std::env::var_os("TABLIC_REQUESTS").filter(|path| !path.is_empty());
    let input: Box<dyn BufRead> = match &file {
        Some(path) => match std::fs::File::open(path) {
            Ok(opened) => Box::new(BufReader::new(opened)),
            Err(error) => panic!("can't read the requests in {path:?}: {error}"),
        },
        None => Box::new(std::io::stdin().lock()),
    };
    let mut lines = input.lines().map(|line| line.expect("a request")).peekable();
    let (mut answers, mut view) = (take_standard_output(), None::<View>);
    while let Some(line) = lines.next() {
        let request = Json::parse(&line);
        let (kind, options) = (request.get("type").text(), &request.get("options").items);
        let mut answer = options[0].source.to_string();
        if file.is_some() && lines.peek().is_none() {
            tablic_breakpoint();
        }
        if kind == "start" {
            view = Some(View::new(&line));
        } else if let ("play" | "challenge", Some(view)) = (kind.as_str(), &mut view) {
            view.take_in(&request);
            if kind == "play" {
                answer = view.answer(play(view), options);
            } else if challenge(view) {
                answer = options[1].source.to_string();
            }
        }
        std::io::stdout().flush().ok();
        let comma = if answer.contains(':') { "," } else { "" };
        let start = if cfg!(unix) { "" } else { "\n" }; // ends a line that the bot has left open
        let sent = format!("{start}{{\"id\":{}{comma}{}\n", request.get("id").source, &answer[1..]);
        if answers.write_all(sent.as_bytes()).and_then(|()| answers.flush()).is_err() {
            return;
        }
    }
}

/// A debugger stops here, just before the last request of a file is played.
#[inline(never)]
#[unsafe(no_mangle)]
pub fn tablic_breakpoint() {
    std::hint::black_box(());
}

/// Keeps standard output for the answers, so that what the bot prints goes to its log.
#[cfg(unix)]
fn take_standard_output() -> impl Write {
    use std::os::fd::AsFd;
    unsafe extern "C" {
        fn dup2(from: i32, to: i32) -> i32;
    }
    let answers = std::io::stdout().as_fd().try_clone_to_owned().expect("standard output");
    // SAFETY: both descriptors stay open, and nothing else owns either.
    unsafe { dup2(2, 1) };
    std::fs::File::from(answers)
}

#[cfg(not(unix))]
fn take_standard_output() -> impl Write {
    std::io::stdout()
}

/// Just enough JSON for the referee's requests. A missing field reads as null.
pub struct Json<'a> {
    source: &'a str,
    /// A list's items. In an object, keys and values take turns.
    pub items: Vec<Json<'a>>,
}

static NULL: Json = Json { source: "null", items: Vec::new() };

impl<'a> Json<'a> {
    pub fn parse(text: &'a str) -> Json<'a> {
        Json::parse_from(text, &mut 0)
    }

    fn parse_from(text: &'a str, at: &mut usize) -> Json<'a> {
        let bytes = text.as_bytes();
        let next = |at: &mut usize| {
            while b" \t\r\n,:".contains(&bytes[*at]) {
                *at += 1;
            }
            bytes[*at]
        };
        let (first, start, mut items) = (next(at), *at, Vec::new());
        *at += 1;
        if b"{[".contains(&first) {
            while !b"}]".contains(&next(at)) {
                items.push(Json::parse_from(text, at));
            }
            *at += 1;
        } else if first == b'"' {
            while bytes[*at] != b'"' {
                *at += if bytes[*at] == b'\\' { 2 } else { 1 };
            }
            *at += 1;
        } else {
            *at += bytes[*at..].iter().take_while(|byte| !b" \t\r\n,]}".contains(byte)).count();
        }
        Json { source: &text[start..*at], items }
    }

    pub fn get(&self, name: &str) -> &Json<'a> {
        let is_named = |key: &Json| if key.source.contains('\\') { key.text() == name } else { key.inside() == name };
        self.items.chunks_exact(2).find(|pair| is_named(&pair[0])).map_or(&NULL, |pair| &pair[1])
    }

    pub fn is_true(&self) -> bool {
        self.source == "true"
    }

    pub fn number<T: std::str::FromStr>(&self) -> Option<T> {
        self.source.parse().ok()
    }

    pub fn numbers<T: std::str::FromStr>(&self) -> Vec<T> {
        self.items.iter().filter_map(Json::number).collect()
    }

    pub fn text(&self) -> String {
        let (mut units, mut letters) = (Vec::new(), self.inside().chars());
        while let Some(letter) = letters.next() {
            let plain = match if letter == '\\' { letters.next() } else { None } {
                Some('u') => {
                    units.extend(u16::from_str_radix(&letters.by_ref().take(4).collect::<String>(), 16));
                    continue;
                }
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                escaped => escaped.unwrap_or(letter),
            };
            units.extend_from_slice(plain.encode_utf16(&mut [0; 2]));
        }
        String::from_utf16_lossy(&units)
    }

    fn inside(&self) -> &'a str {
        self.source.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or("")
    }

    fn or_zero<T: std::str::FromStr + Default>(&self) -> T {
        self.number().unwrap_or_default()
    }

    fn cards(&self) -> Cards {
        self.items.iter().fold(0, |cards, item| cards | only(card(item.inside())))
    }

    fn as_move(&self) -> Option<Move> {
        let played = self.get("card").inside();
        (!played.is_empty()).then(|| Move { card: card(played), take: self.get("take").cards() })
    }
}
