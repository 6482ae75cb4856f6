// The rules of Tablić and the bot protocol, for C and C++. A site has this file, so you need not upload it.
//
// A card is a number from 0 to 51, in the order AC AD AH AS 2C ... KS. `Cards` is a set of them, a bit each.
// Names that begin with tb_ are this file's own.
#ifndef TABLIC_H
#define TABLIC_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NO_CARD = -1, NOBODY = -1, MOST_MOVES = 200 };

typedef uint64_t Cards;
typedef struct { int card; Cards take; } Move;  // a lay-down takes nothing
typedef struct { int seat; Move move; } Turn;
typedef struct { int count; bool more; Move at[MOST_MOVES]; } Moves;  // `more` if some were left out

typedef struct {
    int players, sides;  // a seat's side is seat % sides
    int values[13][2];   // by rank; the same twice, but for an ace with a choice
    int points[52], most_cards, sweep;
    bool faces_by_rank, last_card_sweep, challenges;
    // Worked out from the above.
    Cards tb_riders;       // may count 0, and so go along with any group
    Cards tb_up_to[21];    // may count from 1 to this
    Cards tb_alike[13];    // what a rank takes without any adding
    uint32_t tb_sums[13];  // a bit for each sum that a rank takes
    int tb_worth[13][16], tb_dearest[13][16];  // by rank and set of suits
} Rules;

// A round with all its cards. Copy it by assignment.
typedef struct {
    const Rules *rules;
    Cards hands[4], table, piles[4];
    int sweeps[4], leader, mover, last_capture;
    int replay;  // the card that must be played again after a challenge, or NO_CARD
    int stock_size;
    signed char stock[48];  // dealt from its end
    bool over;
} Round;

typedef struct { int count; Move moves[MOST_MOVES]; double values[MOST_MOVES]; } tb_Values;

// What one seat can see.
typedef struct {
    const Rules *rules;
    int seat, side, target, round_number, move_ms, bank_ms;
    Cards hand, table, unseen, captured[4];
    int sweeps[4], scores[4];  // by side, like `captured`
    int hand_sizes[4], stock, last_capture;
    int mover;     // an opponent, when you are asked to challenge
    Move pending;  // the move that you may challenge; its card is NO_CARD otherwise
    int replay;
    Moves options;
    int turn_count;
    Turn turns[48];   // this round's moves so far
    uint64_t random;  // the state for random_below, seeded for each game
    const char *tb_parameters;
    tb_Values *tb_values;
} View;

// Cards

static inline Cards only(int card) { return (Cards)1 << card; }
static inline int first_card(Cards cards) { return __builtin_ctzll(cards); }
static inline int count_cards(Cards cards) {
    cards -= cards >> 1 & 0x5555555555555555;
    cards = (cards & 0x3333333333333333) + (cards >> 2 & 0x3333333333333333);
    return (int)(((cards + (cards >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

// EACH_CARD(card, view->hand) { ... }
#define EACH_CARD(card, cards) \
    for (Cards tb_rest_##card = (cards), tb_once_##card = 1; tb_once_##card; tb_once_##card = 0) \
        for (int card; tb_rest_##card && (card = first_card(tb_rest_##card), 1); tb_rest_##card &= tb_rest_##card - 1)

static const char tb_ranks[] = "A23456789TJQK", tb_suits[] = "CDHS";

// Reads a name such as "TD", the ten of diamonds.
static inline int card_named(const char *name) {
    return (int)((strchr(tb_ranks, name[0]) - tb_ranks) * 4 + (strchr(tb_suits, name[1]) - tb_suits));
}

static inline const char *card_name(int card) {
    static char names[52][3];
    names[card][0] = tb_ranks[card / 4];
    names[card][1] = tb_suits[card % 4];
    return names[card];
}

static inline int points_of(const Rules *rules, Cards cards) {
    int points = 0;
    EACH_CARD(card, cards) points += rules->points[card];
    return points;
}

static inline int random_below(uint64_t *state, int limit) {  // SplitMix64
    uint64_t bits = *state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return (int)((bits >> 32) * (uint64_t)limit >> 32);
}

// Takes

enum { TB_POINT = 64, TB_MAX_WORK = 200000, TB_NOTHING_YET = 1 << 30 };

static inline int tb_top_rank(Cards cards) { return (63 - __builtin_clzll(cards)) / 4; }
static inline Cards tb_of_rank(int rank) { return (Cards)15 << 4 * rank; }

// Bit n says that some of the cards add up to n.
static inline uint32_t tb_sums_in(const Rules *rules, Cards cards) {
    uint32_t sums = 1;
    EACH_CARD(card, cards & rules->tb_up_to[20]) {
        sums |= sums << rules->values[card / 4][0] | sums << rules->values[card / 4][1];
    }
    return sums;
}

// Looks for the groups of one value that leave least behind: fewest points, then fewest cards, then the highest.
typedef struct { const Rules *rules; int value, work, lost; Cards dropped; } tb_Search;

static inline void tb_search(tb_Search *search, Cards left, Cards dropped, int lost);

// Adds a card of this rank to a group that lacks `need`, and finishes it with ranks that are no higher.
static inline void tb_group(tb_Search *search, Cards left, int rank, int need, Cards dropped, int lost) {
    const Rules *rules = search->rules;
    if (--search->work < 0 && search->lost != TB_NOTHING_YET) return;
    left ^= only(rules->tb_dearest[rank][left >> 4 * rank & 15]);
    for (int which = rules->values[rank][0] == rules->values[rank][1]; which < 2; which++) {
        int value = rules->values[rank][which];
        if (value == need) tb_search(search, left, dropped, lost);
        if (value == 0 || value >= need) continue;
        Cards next = left & rules->tb_up_to[need - value] & (only(4 * rank + 4) - 1);
        for (; next; next &= ~tb_of_rank(tb_top_rank(next))) {
            tb_group(search, left, tb_top_rank(next), need - value, dropped, lost);
        }
    }
}

static inline void tb_search(tb_Search *search, Cards left, Cards dropped, int lost) {
    for (;;) {
        Cards differ = dropped ^ search->dropped;
        if (lost > search->lost || (lost == search->lost && !(differ & -differ & search->dropped))) return;
        if (!left) break;
        int rank = tb_top_rank(left);
        tb_group(search, left, rank, search->value, dropped, lost);
        if (search->work < 0 && search->lost != TB_NOTHING_YET) return;
        Cards gone = left & tb_of_rank(rank) & ~search->rules->tb_riders;
        left &= ~tb_of_rank(rank);
        dropped |= gone;
        lost += search->rules->tb_worth[rank][gone >> 4 * rank];
    }
    search->dropped = dropped;
    search->lost = lost;
}

// The caller knows that the cards hold a group. Takes that lose `lost` or more are of no interest.
static inline Cards tb_most_for(const Rules *rules, int value, Cards cards, int lost) {
    Cards members = cards & rules->tb_up_to[value];
    tb_Search search = {rules, value, TB_MAX_WORK, lost, 0};
    tb_search(&search, members, 0, 0);
    return search.lost == lost ? 0 : (members & ~search.dropped) | (cards & rules->tb_riders);
}

static inline int tb_worth_of(const Rules *rules, Cards cards) {
    int worth = 0;
    EACH_CARD(card, cards) worth += TB_POINT * rules->points[card] + 1;
    return worth;
}

static inline Cards tb_best_take(const Rules *rules, int rank, Cards table, uint32_t sums) {
    Cards best = table & rules->tb_alike[rank];
    for (sums &= rules->tb_sums[rank]; sums; sums &= sums - 1) {
        Cards take = tb_most_for(rules, first_card(sums), table, TB_NOTHING_YET), differ = take ^ best;
        int gain = best ? tb_worth_of(rules, take) - tb_worth_of(rules, best) : 1;
        if (gain > 0 || (gain == 0 && (differ & -differ & take))) best = take;
    }
    return best;
}

// The take with most points, then most cards, or 0. On a very crowded table it may settle for a good one.
static inline Cards best_take(const Rules *rules, int card, Cards table) {
    return tb_best_take(rules, card / 4, table, tb_sums_in(rules, table));
}

// The move of the house bot greedy: most points now, then most cards, or else the cheapest lay-down.
static inline Move best_move(const Rules *rules, Cards hand, Cards table) {
    uint32_t sums = tb_sums_in(rules, table);
    Move best = {NO_CARD, 0};
    int best_gain = -TB_NOTHING_YET;
    EACH_CARD(card, hand) {
        int gain = -rules->points[card];
        Cards take = 0;
        if ((sums & rules->tb_sums[card / 4]) | (table & rules->tb_alike[card / 4])) {
            take = tb_best_take(rules, card / 4, table, sums);
            gain = tb_worth_of(rules, take) + TB_POINT * (rules->points[card] + (take == table ? rules->sweep : 0));
        }
        if (gain > best_gain) {
            best_gain = gain;
            best.card = card;
            best.take = take;
        }
    }
    return best;
}

// The values of the card under which the take is whole, a bit each. Bit 0 is for a take without adding.
static inline uint32_t tb_fitting(const Rules *rules, int card, Cards take) {
    uint32_t fitting = take && !(take & ~rules->tb_alike[card / 4]);
    EACH_CARD(value, tb_sums_in(rules, take) & rules->tb_sums[card / 4]) {
        if (tb_most_for(rules, value, take, 1) == take) fitting |= 1u << value;
    }
    return fitting;
}

// Whether the cards split into one or more groups of the card's value.
static inline bool can_take(const Rules *rules, int card, Cards take) { return tb_fitting(rules, card, take) != 0; }

// Whether a legal move leaves cards that it could have taken too.
static inline bool is_short(const Rules *rules, Move move, Cards table) {
    Cards left = table & ~move.take, alike = left & rules->tb_alike[move.card / 4];
    uint32_t sums = tb_sums_in(rules, left) & rules->tb_sums[move.card / 4];
    if (!move.take) return sums || alike;
    uint32_t fitting = tb_fitting(rules, move.card, move.take);
    return (fitting & sums) || ((fitting & 1) && alike) || (fitting > 1 && (left & rules->tb_riders));
}

// Listing moves

typedef struct { int count; Cards at[MOST_MOVES + 1]; } tb_Takes;  // full once it holds too many

static inline void tb_add(tb_Takes *takes, Cards take) {
    for (int i = 0; i < takes->count; i++) {
        if (takes->at[i] == take) return;
    }
    if (takes->count <= MOST_MOVES) takes->at[takes->count++] = take;
}

static inline void tb_groups(const Rules *rules, Cards left, Cards group, int need, tb_Takes *found) {
    for (left &= rules->tb_up_to[need]; found->count <= MOST_MOVES && tb_sums_in(rules, left) >> need & 1;) {
        int card = first_card(left);
        const int *values = rules->values[card / 4];
        left ^= only(card);
        for (int which = values[0] == values[1]; which < 2; which++) {
            if (values[which] == need) tb_add(found, group | only(card));
            if (values[which] && values[which] < need) {
                tb_groups(rules, left, group | only(card), need - values[which], found);
            }
        }
    }
}

// Adds every union of the groups, with any of the riders.
static inline void tb_unions(const tb_Takes *groups, Cards riders, tb_Takes *all) {
    tb_Takes takes;
    takes.count = 0;
    for (int i = 0; i < groups->count; i++) takes.at[takes.count++] = groups->at[i];
    for (int i = 0; i < takes.count; i++) {
        for (int j = 0; j < groups->count && takes.count <= MOST_MOVES; j++) {
            if (!(takes.at[i] & groups->at[j])) tb_add(&takes, takes.at[i] | groups->at[j]);
        }
        EACH_CARD(rider, riders & ~takes.at[i]) tb_add(&takes, takes.at[i] | only(rider));
        tb_add(all, takes.at[i]);
    }
}

static inline int tb_larger_first(const void *one, const void *other) {
    Cards a = *(const Cards *)one, b = *(const Cards *)other, differ = a ^ b;
    int larger = count_cards(b) - count_cards(a);
    return larger ? larger : differ & -differ & a ? -1 : 1;
}

// Lists the mover's legal moves in the protocol's order. Past MOST_MOVES, only each card's best take is listed.
static inline void list_moves(const Round *round, Moves *moves) {
    const Rules *rules = round->rules;
    bool again = round->replay != NO_CARD;
    Cards hand = again ? only(round->replay) : round->hands[round->mover], table = round->table;
    moves->count = 0;
    moves->more = false;
    EACH_CARD(card, hand) {
        tb_Takes takes, groups;
        takes.count = groups.count = 0;
        EACH_CARD(alike, table & rules->tb_alike[card / 4]) tb_add(&groups, only(alike));
        tb_unions(&groups, 0, &takes);
        EACH_CARD(value, rules->tb_sums[card / 4]) {
            groups.count = 0;
            tb_groups(rules, table, 0, value, &groups);
            tb_unions(&groups, table & rules->tb_riders, &takes);
        }
        tb_add(&takes, 0);
        if (moves->count + takes.count > MOST_MOVES) {
            moves->more = true;
            break;
        }
        qsort(takes.at, (size_t)takes.count, sizeof(Cards), tb_larger_first);
        for (int i = 0; i < takes.count; i++) {
            Move move = {card, takes.at[i]};
            if (!again || !is_short(rules, move, table)) moves->at[moves->count++] = move;
        }
    }
    if (!moves->more) return;
    moves->count = 0;
    EACH_CARD(card, hand) {
        Move best = {card, best_take(rules, card, table)}, lay_down = {card, 0};
        if (best.take) moves->at[moves->count++] = best;
        if (!again) moves->at[moves->count++] = lay_down;
    }
}

// Playing

// Makes a legal move, which it does not check. A short move stands, as if nobody had challenged it.
static inline void apply_move(Round *round, Move move) {
    const Rules *rules = round->rules;
    int seat = round->mover, side = seat < rules->sides ? seat : seat - rules->sides;
    round->hands[seat] ^= only(move.card);
    round->mover = seat + 1 == rules->players ? 0 : seat + 1;
    round->replay = NO_CARD;
    round->over = !round->hands[round->mover] && !round->stock_size;
    round->table ^= move.take ? move.take : only(move.card);
    if (move.take) {
        round->piles[side] |= move.take | only(move.card);
        round->last_capture = side;
        if (!round->table && (!round->over || rules->last_card_sweep)) round->sweeps[side]++;
    }
    if (round->over) {
        int dealer = (round->leader + rules->players - 1) % rules->players;
        round->piles[round->last_capture == NOBODY ? dealer % rules->sides : round->last_capture] |= round->table;
        round->table = 0;
    } else if (!round->hands[round->mover]) {
        int size = round->stock_size < 6 * rules->players ? round->stock_size / rules->players : 6;
        for (int step = 0; step < rules->players; step++) {
            Cards *hand = &round->hands[(round->leader + step) % rules->players];
            for (int i = 0; i < size; i++) *hand |= only(round->stock[--round->stock_size]);
        }
    }
}

// Plays the round to its end with best_move for every seat, and returns how many moves that took.
static inline int play_out(Round *round) {
    int moves = 0;
    for (; !round->over; moves++) {
        Cards hand = round->replay == NO_CARD ? round->hands[round->mover] : only(round->replay);
        apply_move(round, best_move(round->rules, hand, round->table));
    }
    return moves;
}

// A side's points in this round. The bonus for most cards is included once it is over.
static inline int round_points(const Round *round, int side) {
    const Rules *rules = round->rules;
    int bonus = round->over ? rules->most_cards : 0;
    for (int other = 0; other < rules->sides; other++) {
        if (other != side && count_cards(round->piles[other]) >= count_cards(round->piles[side])) bonus = 0;
    }
    return points_of(rules, round->piles[side]) + rules->sweep * round->sweeps[side] + bonus;
}

// A round that looks the same from this seat, with the unseen cards dealt at random. A pending move is not yet made.
static inline Round sample_round(View *view) {
    Round round;
    memset(&round, 0, sizeof round);
    round.rules = view->rules;
    EACH_CARD(card, view->unseen) {
        int place = random_below(&view->random, round.stock_size + 1);
        round.stock[round.stock_size++] = round.stock[place];
        round.stock[place] = (signed char)card;
    }
    round.hands[view->seat] = view->hand;
    if (view->pending.card != NO_CARD) round.hands[view->mover] = only(view->pending.card);
    for (int seat = 0; seat < view->rules->players; seat++) {
        for (int held = count_cards(round.hands[seat]); held < view->hand_sizes[seat]; held++) {
            round.hands[seat] |= only(round.stock[--round.stock_size]);
        }
        round.piles[seat] = view->captured[seat];
        round.sweeps[seat] = view->sweeps[seat];
    }
    round.table = view->table;
    round.leader = view->round_number % view->rules->players;
    round.mover = view->mover;
    round.last_capture = view->last_capture;
    round.replay = view->replay;
    return round;
}

// Reading requests. A JSON value is a pointer to its first character, and a missing one is NULL.

typedef const char *tb_Json;

static inline const char *tb_end(tb_Json at) {
    int depth = 0;
    if (!strchr("{[\"", *at)) return at + strcspn(at, " ,]}");
    do {
        if (*at == '"') {
            for (at++; *at != '"';) at += *at == '\\' ? 2 : 1;
        }
        if (*at == '{' || *at == '[') depth++;
        if (*at == '}' || *at == ']') depth--;
        at++;
    } while (depth > 0);
    return at;
}

static inline tb_Json tb_from(const char *at) {
    at += strspn(at, " ,:");
    return strchr("]}", *at) ? NULL : at;
}

// A list's items, one by one. In an object, keys and values take turns.
static inline tb_Json tb_first(tb_Json list) { return list && strchr("[{", *list) ? tb_from(list + 1) : NULL; }
static inline tb_Json tb_next(tb_Json item) { return tb_from(tb_end(item)); }

static inline bool tb_is(tb_Json string, const char *text) {
    if (!string) return false;
    for (string++; *string != '"';) {
        char letter[4] = {0};  // as UTF-8
        unsigned code = 0;
        if (*string == '\\' && string[1] == 'u' && sscanf(string + 2, "%4x", &code) == 1) {
            int length = code < 0x80 ? 1 : code < 0x800 ? 2 : 3;
            for (int i = length - 1; i > 0; i--, code >>= 6) letter[i] = (char)(0x80 | (code & 63));
            letter[0] = (char)(code | (length == 1 ? 0 : length == 2 ? 0xC0 : 0xE0));
            string += 6;
        } else {
            if (*string == '\\') string++;
            letter[0] = *string++;
        }
        for (const char *byte = letter; *byte; byte++) {
            if (*text++ != *byte) return false;
        }
    }
    return !*text;
}

static inline tb_Json tb_get(tb_Json object, const char *name) {
    for (tb_Json key = tb_first(object); key; key = tb_next(tb_next(key))) {
        if (tb_is(key, name)) return tb_next(key);
    }
    return NULL;
}

static inline int tb_int(tb_Json value, int otherwise) { return value && *value != 'n' ? atoi(value) : otherwise; }
static inline bool tb_true(tb_Json value) { return value && *value == 't'; }

static inline void tb_ints(tb_Json list, int *numbers) {
    for (tb_Json item = tb_first(list); item; item = tb_next(item)) *numbers++ = atoi(item);
}

static inline Cards tb_cards(tb_Json list) {
    Cards cards = 0;
    for (tb_Json item = tb_first(list); item; item = tb_next(item)) cards |= only(card_named(item + 1));
    return cards;
}

static inline Move tb_move(tb_Json object) {
    tb_Json card = tb_get(object, "card");
    Move move = {card ? card_named(card + 1) : NO_CARD, tb_cards(tb_get(object, "take"))};
    return move;
}

static inline void tb_read_rank(Rules *rules, int rank, tb_Json values) {
    const char name[2] = {tb_ranks[rank], 0};
    int *own = rules->values[rank];
    own[0] = own[1] = tb_int(tb_first(tb_get(values, name)), 0);
    tb_ints(tb_get(values, name), own);
    for (int suits = 1; suits < 16; suits++) {
        int *dearest = &rules->tb_dearest[rank][suits];
        *dearest = 4 * rank + first_card((Cards)suits);
        EACH_CARD(card, (Cards)suits << 4 * rank) {
            if (rules->points[card] > rules->points[*dearest]) *dearest = card;
        }
        rules->tb_worth[rank][suits] = tb_worth_of(rules, (Cards)suits << 4 * rank);
    }
    if (rules->faces_by_rank && rank >= 10) {
        rules->tb_alike[rank] = tb_of_rank(rank);
        return;
    }
    for (int which = 0; which < 2; which++) {
        if (own[which]) rules->tb_sums[rank] |= 1u << own[which];
        else rules->tb_riders |= tb_of_rank(rank);
        for (int value = own[which]; value && value <= 20; value++) rules->tb_up_to[value] |= tb_of_rank(rank);
    }
}

// Reads a `start` request. The view keeps pointers to the rules and into the line.
static inline void read_start(const char *line, Rules *rules, View *view) {
    tb_Json given = tb_get(line, "rules");
    memset(rules, 0, sizeof *rules);
    rules->players = tb_int(tb_get(line, "players"), 2);
    rules->sides = tb_true(tb_get(line, "teams")) ? 2 : rules->players;
    rules->most_cards = tb_int(tb_get(given, "most_cards"), 0);
    rules->sweep = tb_int(tb_get(given, "sweep"), 0);
    rules->faces_by_rank = tb_is(tb_get(given, "faces"), "rank");
    rules->last_card_sweep = tb_true(tb_get(given, "last_card_sweep"));
    rules->challenges = tb_true(tb_get(given, "challenges"));
    for (tb_Json key = tb_first(tb_get(given, "points")); key; key = tb_next(tb_next(key))) {
        rules->points[card_named(key + 1)] = atoi(tb_next(key));
    }
    for (int rank = 0; rank < 13; rank++) tb_read_rank(rules, rank, tb_get(given, "values"));
    EACH_CARD(card, rules->tb_riders) rules->tb_alike[card / 4] = rules->tb_riders;
    memset(view, 0, sizeof *view);
    view->rules = rules;
    view->seat = tb_int(tb_get(line, "seat"), 0);
    view->side = view->seat % rules->sides;
    view->target = tb_int(tb_get(line, "target"), 0);
    view->move_ms = tb_int(tb_get(tb_get(line, "limits"), "move_ms"), 0);
    view->random = (uint64_t)tb_int(tb_get(line, "seed"), 0);
    view->tb_parameters = tb_get(line, "parameters");
}

// Reads a `play` or a `challenge` request.
static inline void read_position(const char *line, View *view) {
    int round_number = tb_int(tb_get(line, "round"), 0), side = 0;
    if (round_number != view->round_number) view->turn_count = 0;
    view->round_number = round_number;
    for (tb_Json item = tb_first(tb_get(line, "recent")); item; item = tb_next(item)) {
        Turn turn = {tb_int(tb_get(item, "seat"), 0), tb_move(item)};
        if (tb_int(tb_get(item, "round"), 0) == round_number) view->turns[view->turn_count++] = turn;
    }
    view->hand = tb_cards(tb_get(line, "hand"));
    view->table = tb_cards(tb_get(line, "table"));
    view->unseen = (only(52) - 1) & ~view->hand & ~view->table;
    for (tb_Json pile = tb_first(tb_get(line, "captured")); pile; pile = tb_next(pile)) {
        view->unseen &= ~(view->captured[side++] = tb_cards(pile));
    }
    tb_ints(tb_get(line, "sweeps"), view->sweeps);
    tb_ints(tb_get(line, "scores"), view->scores);
    tb_ints(tb_get(line, "hand_sizes"), view->hand_sizes);
    view->stock = tb_int(tb_get(line, "stock"), 0);
    view->last_capture = tb_int(tb_get(line, "last_capture"), NOBODY);
    view->bank_ms = tb_int(tb_get(line, "bank_ms"), 0);
    view->pending = tb_move(tb_get(line, "move"));
    view->mover = tb_int(tb_get(tb_get(line, "move"), "seat"), view->seat);
    view->options.count = 0;
    view->options.more = tb_true(tb_get(line, "more_options"));
    if (view->pending.card != NO_CARD) view->unseen &= ~only(view->pending.card);
    for (tb_Json item = tb_first(tb_get(line, "options")); item && tb_get(item, "card"); item = tb_next(item)) {
        view->options.at[view->options.count++] = tb_move(item);
    }
    view->replay = tb_true(tb_get(line, "challenged")) ? view->options.at[0].card : NO_CARD;
}

// A number from bot.toml or --param.
static inline double parameter(const View *view, const char *name, double otherwise) {
    tb_Json value = tb_get(view->tb_parameters, name);
    return value ? atof(value) : otherwise;
}

// Says what the bot thinks a move is worth; higher is better. Its owner sees that on the cards.
static inline void tablic_explain(const View *view, Move move, double value) {
    tb_Values *given = view->tb_values;
    if (!given || given->count == MOST_MOVES) return;
    given->moves[given->count] = move;
    given->values[given->count++] = value;
}

// Answering

static inline void tb_send(int answers, const char *text, size_t length) {
    if (write(answers, text, length) != (ssize_t)length) exit(1);
}

// Writes a move's two fields, and returns where the text ends.
static inline char *tb_write_move(char *end, Move move) {
    const char *name = move.card >= 0 && move.card < 52 ? card_name(move.card) : "no card";
    end += sprintf(end, "\"card\":\"%s\",\"take\":[", name);
    EACH_CARD(card, move.take & (only(52) - 1)) {
        end += sprintf(end, "%s\"%s\"", card == first_card(move.take) ? "" : ",", card_name(card));
    }
    return end + sprintf(end, "]");
}

static inline void tb_send_answer(int answers, int id, tb_Json answer, const tb_Values *given) {
    static char text[MOST_MOVES * 340 + 64];
    char *end = text + sprintf(text, "{\"id\":%d", id);
    for (int i = 0; i < given->count; i++) {
        double value = given->values[i];
        end = tb_write_move(end + sprintf(end, "%s{", i ? "," : ",\"values\":["), given->moves[i]);
        char *number = end + sprintf(end, ",\"value\":");
        end = number + sprintf(number, "%.10g", value);
        if (strchr(number, 'n')) end = number + sprintf(number, "null");  // JSON has no nan and no inf
        if (strchr(number, ',')) *strchr(number, ',') = '.';              // as some locales write it
        end += sprintf(end, "%s", i + 1 < given->count ? "}" : "}]");
    }
    if (tb_first(answer)) *end++ = ',';
    tb_send(answers, text, (size_t)(end - text));
    tb_send(answers, answer + 1, (size_t)(tb_end(answer) - answer - 1));
    tb_send(answers, "\n", 1);
}

// The option that is this move, or else the move written anew.
static inline tb_Json tb_as_answer(Move move, tb_Json option) {
    for (; option; option = tb_next(option)) {
        if (tb_move(option).card == move.card && tb_move(option).take == move.take) return option;
    }
    static char text[320] = "{";
    strcpy(tb_write_move(text + 1, move), "}");
    return text;
}

// Is called before the last request of a file, for a debugger to break on.
static __attribute__((noinline, unused)) void tablic_breakpoint(void) { __asm__ volatile(""); }

// Standard input, or the file that TABLIC_REQUESTS names, which leaves standard input to a debugger.
static inline FILE *tb_open_requests(void) {
    const char *path = getenv("TABLIC_REQUESTS");
    FILE *requests = path && *path ? fopen(path, "r") : stdin;
    if (!requests) {
        perror(path);
        exit(1);
    }
    return requests;
}

static inline bool tb_is_at_end(FILE *file) {
    int next;
    while ((next = getc(file)) == '\n' || next == '\r') continue;
    return ungetc(next, file) == EOF;
}

// Answers requests until input ends. With NULL for `challenge`, the bot never challenges.
static inline int tablic_run(Move (*play)(View *), bool (*challenge)(View *)) {
    static char line[1 << 20], start[1 << 20];
    static Rules rules;
    static View view;
    static tb_Values values;
    FILE *requests = tb_open_requests();
    int answers = dup(1);
    dup2(2, 1);  // so that what the bot prints goes to its log
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);  // and is there after a crash
    while (fgets(line, sizeof line, requests)) {
        if (requests != stdin && tb_is_at_end(requests)) tablic_breakpoint();
        tb_Json type = tb_get(line, "type"), answer = tb_first(tb_get(line, "options"));
        if (tb_is(type, "start")) read_start(strcpy(start, line), &rules, &view);
        if (tb_is(type, "play") || tb_is(type, "challenge")) read_position(line, &view);
        values.count = 0;
        view.tb_values = tb_is(type, "play") ? &values : NULL;
        if (tb_is(type, "challenge") && challenge && challenge(&view)) answer = tb_next(answer);
        if (tb_is(type, "play")) answer = tb_as_answer(play(&view), answer);
        fflush(stdout);
        tb_send_answer(answers, tb_int(tb_get(line, "id"), 0), answer, &values);
    }
    return 0;
}

#endif
