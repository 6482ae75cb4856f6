//! Plays the rounds of harness.py with tablic.rs.

mod tablic;

use std::fmt::Write;
use tablic::{Move, Round, View, only};

macro_rules! say {
    ($said:expr, $($number:expr),+) => { $(write!($said, "{} ", $number as i64).unwrap();)+ };
}

fn say_view(said: &mut String, view: &View, round: &Round) {
    say!(said, view.side, view.target, view.move_ms, view.bank_ms, view.scores[view.rules.sides - 1]);
    say!(said, 10.0 * view.parameter("težina", 0.0), view.unseen, view.options.len(), view.turns.len());
    if let Some(last) = view.turns.last() {
        say!(said, last.seat, last.played.card, last.played.take);
    }
    for hand in &round.hands[..view.rules.players] {
        say!(said, hand.count_ones());
    }
    let stock = round.stock[..round.stock_size].iter().map(|&card| only(card.into()));
    say!(said, round.stock_size, round.hands[view.seat], stock.chain(round.hands).sum::<u64>());
    say!(said, view.pending.is_none_or(|pending| round.hands[view.mover] & only(pending.card) != 0));
    say!(said, view.sample().stock != round.stock);
    said.push('\n');
}

fn main() {
    let lines: Vec<String> = std::io::stdin().lines().map(Result::unwrap).collect();
    let mut said = String::new();
    for three in lines.chunks(3) {
        let mut view = View::new(&three[0]);
        view.read(&three[1]);
        let (rules, mut round) = (&view.rules, view.sample());
        say_view(&mut said, &view, &round);
        let mut numbers = three[2].split(' ');
        let mut next = || numbers.next().unwrap().parse::<u64>().unwrap();
        round.hands[..rules.players].fill_with(&mut next);
        for place in (0..round.stock_size).rev() {
            round.stock[place] = next() as u8;
        }
        while !round.over {
            let best = rules.best_move(round.hands[round.mover], round.table);
            let played = Move { card: next() as usize, take: next() };
            if next() == 1 {
                round.replay.get_or_insert(played.card);
            }
            let moves = round.moves();
            say!(said, moves.more, best.card, best.take, rules.can_take(played.card, next()));
            for each in moves.list {
                say!(said, each.card, each.take, rules.is_short(each, round.table));
            }
            round.apply(played);
            say!(said, round.table, round.mover, round.hands[round.mover]);
            for side in 0..rules.sides {
                say!(said, round.points(side));
            }
            said.push('\n');
        }
    }
    print!("{said}");
}
