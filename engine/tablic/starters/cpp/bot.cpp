// A Tablić bot. It reads one JSON request a line, and prints one JSON answer a line.
// Try it: tablic match bot.cpp greedy
//
// Every request has `options`, a list of valid answers. Use std::cerr for your own notes:
// they go to a log that only you can read.

#include <cstdlib>
#include <cstring>
#include <iostream>
#include <string>
#include <vector>

// Just enough JSON for the referee's requests. A missing field reads as empty: no items, and the number 0.
struct Json {
    std::string source;              // the value as it was sent
    std::vector<Json> items;         // a list's items, or an object's values
    std::vector<std::string> names;  // an object's keys

    const Json& operator[](const std::string& name) const {
        static const Json missing;
        for (size_t i = 0; i < names.size(); i++) {
            if (names[i] == name) return items[i];
        }
        return missing;
    }
    std::string text() const { return source.substr(1, source.size() - 2); }  // escapes are left as they are
    int number() const { return std::atoi(source.c_str()); }
    bool is_true() const { return source == "true"; }

    // Reads the value that comes next, and moves `at` past it.
    static Json read(const char*& at) {
        Json value;
        const char* start = at += std::strspn(at, " ,:");
        if (*start == '{' || *start == '[') {
            for (at++; !std::strchr("}]", *(at += std::strspn(at, " ,")));) {
                if (*start == '{') value.names.push_back(read(at).text());
                value.items.push_back(read(at));
            }
            at++;
        } else if (*start == '"') {
            for (at++; *at != '"';) at += *at == '\\' ? 2 : 1;
            at++;
        } else {
            at += std::strcspn(at, " ,]}");
        }
        value.source.assign(start, at);
        return value;
    }
};

Json rules;  // from the request that starts a game

int points(const Json& card) { return rules["points"][card.text()].number(); }

// How good a move is. This is the place to make the bot stronger.
// A card is its rank and then its suit: "TD" is the ten of diamonds.
int worth(const Json& move, const Json& request) {
    const std::vector<Json>& take = move["take"].items;
    if (take.empty()) {
        return -points(move["card"]);  // what is laid down may go to an opponent
    }
    int won = points(move["card"]);
    for (const Json& card : take) won += points(card);
    if (take.size() == request["table"].items.size()) won += rules["sweep"].number();
    return 100 * won + static_cast<int>(take.size());  // points first, and then the number of cards
}

Json choose(const Json& request) {
    std::string type = request["type"].text();
    if (type == "start") rules = request["rules"];
    // The first option says "ready", declines a challenge, and suits any request that is new to us.
    Json best = request["options"].items[0];
    if (type == "play") {
        for (const Json& move : request["options"].items) {
            if (worth(move, request) > worth(best, request)) best = move;
        }
    }
    return best;
}

int main() {
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line);) {
        const char* at = line.c_str();
        Json request = Json::read(at);
        Json answer = choose(request);
        // The option as it was sent, with the request's id put in.
        std::string rest = answer.items.empty() ? "}" : "," + answer.source.substr(1);
        // std::endl flushes. An answer that is left in a buffer never arrives.
        std::cout << "{\"id\":" << request["id"].source << rest << std::endl;
    }
}
