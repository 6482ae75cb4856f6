// A Tablić bot to start from. Try it: tablic match bot.cpp greedy
// tablic.h has the rules, and a site has that file. What you print goes to a log that only you can read.

#include "tablic.h"

// Chooses a move. view->hand and view->table are sets of cards, and view->options are your legal moves.
// It ignores what a move leaves for the next player: can you do better? sample_round and play_out may help.
Move play(View *view) {
    const Rules *rules = view->rules;
    auto worth = [&](Move move) {
        if (!move.take) return -rules->points[move.card];  // what is laid down may go to an opponent
        int sweep = move.take == view->table ? rules->sweep : 0;
        return 100 * (points_of(rules, move.take | only(move.card)) + sweep) + count_cards(move.take);
    };
    Move best = view->options.at[0];
    for (int i = 1; i < view->options.count; i++) {
        if (worth(view->options.at[i]) > worth(best)) best = view->options.at[i];
    }
    return best;
}

int main() { return tablic_run(play, nullptr); }
