// A Tablić bot to start from. Try it: tablic match bot.rs greedy
// tablic.rs has the rules, and a site has that file. What you print goes to a log that only you can read.

mod tablic;

use tablic::{Move, View, only};

// Chooses a move. view.hand and view.table are sets of cards, and view.options are your legal moves.
// It ignores what a move leaves for the next player: can you do better? view.sample() and play_out() may help.
fn play(view: &View) -> Move {
    let mut best = view.options[0];
    let mut best_worth = i32::MIN;
    for &option in &view.options {
        let mut worth = -view.rules.points[option.card]; // what is laid down may go to an opponent
        if option.take != 0 {
            let sweep = if option.take == view.table { view.rules.sweep } else { 0 };
            let won = view.rules.points_of(option.take | only(option.card)) + sweep;
            worth = 100 * won + option.take.count_ones() as i32;
        }
        if worth > best_worth {
            best = option;
            best_worth = worth;
        }
    }
    best
}

fn main() {
    tablic::run(play);
}
