// Plays the rounds of harness.py with tablic.h, as C or as C++.
#include "tablic.h"

static char *numbers;
static Cards next_number(void) { return strtoull(numbers, &numbers, 10); }
static void say(long long number) { printf("%lld ", number); }

static void say_view(View *view, Round *round) {
    say(view->side), say(view->target), say(view->move_ms), say(view->bank_ms);
    say(view->scores[view->rules->sides - 1]), say((long long)(10 * parameter(view, "težina", 0)));
    say(view->unseen), say(view->options.count), say(view->turn_count);
    if (view->turn_count) {
        Turn last = view->turns[view->turn_count - 1];
        say(last.seat), say(last.move.card), say(last.move.take);
    }
    Cards hidden = 0;
    for (int seat = 0; seat < view->rules->players; seat++) say(count_cards(round->hands[seat])), hidden += round->hands[seat];
    for (int i = 0; i < round->stock_size; i++) hidden += only(round->stock[i]);
    say(round->stock_size), say(round->hands[view->seat]), say(hidden);
    say(view->pending.card == NO_CARD || (round->hands[view->mover] & only(view->pending.card)));
    Round other = sample_round(view);
    say(memcmp(other.stock, round->stock, (size_t)round->stock_size) != 0);
    puts("");
}

int main(void) {
    static char start[1 << 16], line[1 << 16];
    static Rules rules;
    static View view;
    static Moves moves;
    while (fgets(start, sizeof start, stdin)) {
        read_start(start, &rules, &view);
        read_position(fgets(line, sizeof line, stdin), &view);
        Round round = sample_round(&view);
        say_view(&view, &round);
        numbers = fgets(line, sizeof line, stdin);
        for (int seat = 0; seat < rules.players; seat++) round.hands[seat] = next_number();
        for (int i = round.stock_size - 1; i >= 0; i--) round.stock[i] = (signed char)next_number();
        while (!round.over) {
            Move move, best = best_move(&rules, round.hands[round.mover], round.table);
            move.card = (int)next_number();
            move.take = next_number();
            if (next_number() && round.replay == NO_CARD) round.replay = move.card;
            list_moves(&round, &moves);
            say(moves.more), say(best.card), say(best.take), say(can_take(&rules, move.card, next_number()));
            for (int i = 0; i < moves.count; i++) {
                say(moves.at[i].card), say(moves.at[i].take), say(is_short(&rules, moves.at[i], round.table));
            }
            apply_move(&round, move);
            say(round.table), say(round.mover), say(round.hands[round.mover]);
            for (int side = 0; side < rules.sides; side++) say(round_points(&round, side));
            puts("");
        }
    }
}
