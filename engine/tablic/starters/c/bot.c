// A Tablić bot. It reads one JSON request a line, and prints one JSON answer a line.
// Try it: tablic match bot.c greedy
//
// Every request has `options`, a list of valid answers. Use stderr for your own notes:
// they go to a log that only you can read.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_LINE (1 << 20)

// Just enough JSON for the referee's requests. A value is a pointer to its first character in the line,
// and a missing one is NULL: it has no items, and reads as the number 0.
typedef const char *Json;

static const char *end_of(Json value) {
    const char *at = value;
    int depth = 0;
    if (!strchr("{[\"", *at)) return at + strcspn(at, " ,]}");
    do {
        if (*at == '"') {
            for (at++; *at != '"';) at += *at == '\\' ? 2 : 1;
        } else if (*at == '{' || *at == '[') {
            depth++;
        } else if (*at == '}' || *at == ']') {
            depth--;
        }
        at++;
    } while (depth > 0);
    return at;
}

static Json value_from(const char *at) {
    at += strspn(at, " ,:");
    return strchr("]}", *at) ? NULL : at;
}

// A list's items, one by one. In an object, keys and values take turns.
static Json first(Json list) { return list ? value_from(list + 1) : NULL; }
static Json next(Json item) { return value_from(end_of(item)); }

static int count(Json list) {
    int items = 0;
    for (Json item = first(list); item; item = next(item)) items++;
    return items;
}

static int is(Json string, const char *text) {
    size_t length = strlen(text);
    return string && strncmp(string + 1, text, length) == 0 && string[length + 1] == '"';
}

static Json get(Json object, const char *name) {
    for (Json key = first(object); key; key = next(next(key))) {
        if (is(key, name)) return next(key);
    }
    return NULL;
}

static int number(Json value) { return value ? atoi(value) : 0; }

static char start[LONGEST_LINE];  // a copy of the request that started this game
static Json rules;

static int points(Json card) {
    char name[] = {card[1], card[2], '\0'};
    return number(get(get(rules, "points"), name));
}

// How good a move is. This is the place to make the bot stronger.
// A card is its rank and then its suit: "TD" is the ten of diamonds.
static int worth(Json move, Json request) {
    Json take = get(move, "take");
    if (count(take) == 0) {
        return -points(get(move, "card"));  // what is laid down may go to an opponent
    }
    int won = points(get(move, "card"));
    for (Json card = first(take); card; card = next(card)) won += points(card);
    if (count(take) == count(get(request, "table"))) won += number(get(rules, "sweep"));
    return 100 * won + count(take);  // points first, and then the number of cards
}

static Json choose(Json request) {
    Json type = get(request, "type");
    if (is(type, "start")) rules = get(strcpy(start, request), "rules");
    // The first option says "ready", declines a challenge, and suits any request that is new to us.
    Json best = first(get(request, "options"));
    if (is(type, "play")) {
        for (Json move = best; move; move = next(move)) {
            if (worth(move, request) > worth(best, request)) best = move;
        }
    }
    return best;
}

int main(void) {
    static char line[LONGEST_LINE];
    while (fgets(line, sizeof line, stdin)) {
        Json id = get(line, "id"), answer = choose(line);
        // The option as it was sent, with the request's id put in.
        printf("{\"id\":%.*s%s", (int)(end_of(id) - id), id, first(answer) ? "," : "");
        printf("%.*s\n", (int)(end_of(answer) - answer - 1), answer + 1);
        fflush(stdout);  // an answer that is left in a buffer never arrives
    }
    return 0;
}
