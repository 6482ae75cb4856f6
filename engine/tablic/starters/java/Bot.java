// A Tablić bot. It reads one JSON request a line, and prints one JSON answer a line.
// Try it: tablic match Bot.java greedy
//
// Every request has `options`, a list of valid answers. Use System.err for your own notes:
// they go to a log that only you can read.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

public class Bot {
    static Json rules; // from the request that starts a game

    static int points(Json card) {
        return rules.get("points").get(card.text()).number();
    }

    // How good a move is. This is the place to make the bot stronger.
    // A card is its rank and then its suit: "TD" is the ten of diamonds.
    static int worth(Json move, Json request) {
        List<Json> take = move.get("take").items;
        if (take.isEmpty()) {
            return -points(move.get("card")); // what is laid down may go to an opponent
        }
        int won = points(move.get("card"));
        for (Json card : take) won += points(card);
        if (take.size() == request.get("table").items.size()) won += rules.get("sweep").number();
        return 100 * won + take.size(); // points first, and then the number of cards
    }

    static Json choose(Json request) {
        String type = request.get("type").text();
        if (type.equals("start")) rules = request.get("rules");
        // The first option says "ready", declines a challenge, and suits any request that is new to us.
        Json best = request.get("options").items.get(0);
        if (type.equals("play")) {
            for (Json move : request.get("options").items) {
                if (worth(move, request) > worth(best, request)) best = move;
            }
        }
        return best;
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = input.readLine()) != null; ) {
            Json request = new Json(line, 0);
            Json answer = choose(request);
            // The option as it was sent, with the request's id put in.
            String rest = answer.fields.isEmpty() ? "}" : "," + answer.source().substring(1);
            System.out.println("{\"id\":" + request.get("id").source() + rest);
            System.out.flush(); // an answer that is left in a buffer never arrives
        }
    }
}

// Just enough JSON for the referee's requests. A missing field reads as null: no items, and the number 0.
class Json {
    static final Json NULL = new Json("null", 0);

    final Map<String, Json> fields = new HashMap<>(); // if this is an object
    final List<Json> items = new ArrayList<>(); // if this is a list
    private final String line;
    private final int start;
    private int end;

    // Reads the value that comes next in the line.
    Json(String line, int position) {
        this.line = line;
        end = position;
        char first = skipSeparators();
        start = end++;
        if (first == '{' || first == '[') {
            while ("}]".indexOf(skipSeparators()) < 0) {
                if (first == '{') fields.put(next().text(), next());
                else items.add(next());
            }
            end++;
        } else if (first == '"') {
            while (line.charAt(end) != '"') end += line.charAt(end) == '\\' ? 2 : 1;
            end++;
        } else {
            while (end < line.length() && " ,]}".indexOf(line.charAt(end)) < 0) end++;
        }
    }

    Json get(String name) { return fields.getOrDefault(name, NULL); }

    String source() { return line.substring(start, end); }

    String text() { return line.substring(start + 1, end - 1); } // escapes are left as they are

    int number() { return source().equals("null") ? 0 : (int) Double.parseDouble(source()); }

    boolean isTrue() { return source().equals("true"); }

    private Json next() {
        Json value = new Json(line, end);
        end = value.end;
        return value;
    }

    private char skipSeparators() {
        while (" ,:".indexOf(line.charAt(end)) >= 0) end++;
        return line.charAt(end);
    }
}
