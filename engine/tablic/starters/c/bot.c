// A Tablić bot to start from. Try it: tablic match bot.c greedy
// tablic.h has the rules, and a site has that file. What you print goes to a log that only you can read.

#include "tablic.h"

// Chooses a move. view->hand and view->table are sets of cards, and view->options are your legal moves.
// It ignores what a move leaves for the next player: can you do better? sample_round and play_out may help.
static Move play(View *view) {
    Move best = view->options.at[0];
    int best_worth = -1000;
    for (int i = 0; i < view->options.count; i++) {
        Move move = view->options.at[i];
        int worth = -view->rules->points[move.card];  // what is laid down may go to an opponent
        if (move.take) {
            int sweep = move.take == view->table ? view->rules->sweep : 0;
            worth = 100 * (points_of(view->rules, move.take | only(move.card)) + sweep) + count_cards(move.take);
        }
        if (worth > best_worth) {
            best = move;
            best_worth = worth;
        }
    }
    return best;
}

int main(void) { return tablic_run(play, NULL); }
