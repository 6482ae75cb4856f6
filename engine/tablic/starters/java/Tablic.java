// The rules of Tablić and the bot protocol, for Java. A site has this file, so you need not upload it.
// If you keep a copy and your bot is in a package, give this file the same package line.

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;

/** A card is a number from 0 to 51, in the order AC AD AH AS 2C ... KS. A set of cards is a long, a bit each. */
public final class Tablic {
    public static final int NO_CARD = -1, NOBODY = -1, MOST_MOVES = 200;
    private static final String RANKS = "A23456789TJQK", SUITS = "CDHS";
    private static final int POINT = 64, MAX_WORK = 200_000, NOTHING_YET = 1 << 30;

    private Tablic() {}

    public static long only(int card) { return 1L << card; }

    public static int count(long cards) { return Long.bitCount(cards); }

    /** The cards of a set, in order. */
    public static int[] each(long cards) {
        int[] listed = new int[count(cards)];
        for (int i = 0; cards != 0; cards &= cards - 1) listed[i++] = first(cards);
        return listed;
    }

    /** Reads a name such as "TD", the ten of diamonds. */
    public static int card(String name) { return 4 * RANKS.indexOf(name.charAt(0)) + SUITS.indexOf(name.charAt(1)); }

    public static String name(int card) { return new String(new char[] {RANKS.charAt(card / 4), SUITS.charAt(card % 4)}); }

    public static List<String> names(long cards) {
        List<String> names = new ArrayList<>();
        for (int card : each(cards)) names.add(name(card));
        return names;
    }

    private static int first(long cards) { return Long.numberOfTrailingZeros(cards); }

    private static int topRank(long cards) { return (63 - Long.numberOfLeadingZeros(cards)) / 4; }

    private static long ofRank(int rank) { return 15L << 4 * rank; }

    /** Whether the lowest card that is in only one of the sets is in the first. */
    private static boolean comesFirst(long one, long other) { return (Long.lowestOneBit(one ^ other) & one) != 0; }

    /** The take of a lay-down is 0. */
    public record Move(int card, long take) {
        @Override public String toString() { return name(card) + " " + names(take); }
    }

    public record Turn(int seat, Move move) {}

    /** A rule set and a seating. A seat's side is seat % sides. */
    public static final class Rules {
        public final int players, sides, mostCards, sweep;
        public final int[][] values = new int[13][]; // by rank; only an ace may have two
        public final int[] points = new int[52];
        public final boolean facesByRank, lastCardSweep, challenges;
        private long riders; // may count 0, and so go along with any group
        private final long[] upTo = new long[21]; // may count from 1 to this
        private final long[] alike = new long[13]; // what a rank takes without any adding
        private final int[] sums = new int[13]; // a bit for each sum that a rank takes
        private final int[] dearest = new int[13 * 16]; // by rank and set of suits

        private Rules(Json start) {
            Json given = start.get("rules");
            players = start.get("players").number(2);
            sides = start.get("teams").isTrue() ? 2 : players;
            mostCards = given.get("most_cards").number(0);
            sweep = given.get("sweep").number(0);
            facesByRank = given.get("faces").text().equals("rank");
            lastCardSweep = given.get("last_card_sweep").isTrue();
            challenges = given.get("challenges").isTrue();
            for (int card = 0; card < 52; card++) points[card] = given.get("points").get(name(card)).number(0);
            for (int rank = 0; rank < 13; rank++) {
                values[rank] = given.get("values").get(RANKS.substring(rank, rank + 1)).numbers();
                prepare(rank);
            }
            for (int card : each(riders)) alike[card / 4] = riders;
        }

        private void prepare(int rank) {
            for (int suits = 1; suits < 16; suits++) {
                int best = 4 * rank + first(suits);
                for (int card : each((long) suits << 4 * rank)) if (points[card] > points[best]) best = card;
                dearest[16 * rank + suits] = best;
            }
            if (facesByRank && rank >= 10) {
                alike[rank] = ofRank(rank);
                return;
            }
            for (int own : values[rank]) {
                if (own > 0) sums[rank] |= 1 << own;
                else riders |= ofRank(rank);
                for (int value = own; value > 0 && value <= 20; value++) upTo[value] |= ofRank(rank);
            }
        }

        public int pointsOf(long cards) {
            int total = 0;
            for (; cards != 0; cards &= cards - 1) total += points[first(cards)];
            return total;
        }

        /** The take with most points, then most cards, or 0. On a very crowded table it may settle for a good one. */
        public long bestTake(int card, long table) { return bestTake(card / 4, table, sumsIn(table)); }

        /** The move of the house bot greedy: most points now, then most cards, or else the cheapest lay-down. */
        public Move bestMove(long hand, long table) {
            int onTable = sumsIn(table), best = NO_CARD, bestGain = Integer.MIN_VALUE;
            long bestTake = 0;
            for (; hand != 0; hand &= hand - 1) {
                int card = first(hand), gain = -points[card];
                long take = bestTake(card / 4, table, onTable);
                if (take != 0) gain = worthOf(take) + POINT * (points[card] + (take == table ? sweep : 0));
                if (gain > bestGain) {
                    best = card;
                    bestTake = take;
                    bestGain = gain;
                }
            }
            return new Move(best, bestTake);
        }

        /** Whether the cards split into one or more groups of the card's value. */
        public boolean canTake(int card, long take) { return fitting(card, take) != 0; }

        /** Whether a legal move leaves cards that it could have taken too. */
        public boolean isShort(Move move, long table) {
            long left = table & ~move.take;
            int open = sumsIn(left) & sums[move.card / 4] | ((left & alike[move.card / 4]) != 0 ? 1 : 0);
            if (move.take == 0) return open != 0;
            int fitting = fitting(move.card, move.take);
            return (fitting & open) != 0 || (fitting > 1 && (left & riders) != 0);
        }

        private int worthOf(long cards) { return POINT * pointsOf(cards) + count(cards); }

        /** Bit n says that some of the cards add up to n. */
        private int sumsIn(long cards) {
            int found = 1;
            for (cards &= upTo[20]; cards != 0; cards &= cards - 1) {
                int[] own = values[first(cards) / 4];
                found |= found << own[0] | found << own[own.length - 1];
            }
            return found;
        }

        private long bestTake(int rank, long table, int onTable) {
            long best = table & alike[rank];
            for (int open = onTable & sums[rank]; open != 0; open &= open - 1) {
                long take = mostFor(first(open), table, NOTHING_YET);
                int gain = best == 0 ? 1 : worthOf(take) - worthOf(best);
                if (gain > 0 || (gain == 0 && comesFirst(take, best))) best = take;
            }
            return best;
        }

        /** The caller knows that the cards hold a group. Takes that lose `lost` or more are of no interest. */
        private long mostFor(int value, long cards, int lost) {
            Search search = new Search(this, value, lost);
            search.from(cards & upTo[value], 0, 0);
            return search.leastLost == lost ? 0 : cards & (upTo[value] & ~search.leastDropped | riders);
        }

        /** The values of the card under which the take is whole, a bit each. Bit 0 is for a take without adding. */
        private int fitting(int card, long take) {
            int fitting = take != 0 && (take & ~alike[card / 4]) == 0 ? 1 : 0;
            for (int value : each(sumsIn(take) & sums[card / 4])) {
                if (mostFor(value, take, 1) == take) fitting |= 1 << value;
            }
            return fitting;
        }

        /** Every take of a card, and the lay-down. It stops once there are more than MOST_MOVES. */
        private List<Long> takes(int card, long table) {
            List<Long> all = new ArrayList<>(), groups = new ArrayList<>();
            for (int other : each(table & alike[card / 4])) groups.add(only(other));
            addUnions(groups, 0, all);
            for (int value : each(sums[card / 4])) {
                groups.clear();
                addGroups(table, 0, value, groups);
                addUnions(groups, table & riders, all);
            }
            all.add(0L);
            all.sort((a, b) -> count(a) != count(b) ? count(b) - count(a) : a.equals(b) ? 0 : comesFirst(a, b) ? -1 : 1);
            return all;
        }

        private void addGroups(long left, long group, int need, List<Long> found) {
            for (left &= upTo[need]; found.size() <= MOST_MOVES && (sumsIn(left) >> need & 1) != 0; ) {
                int card = first(left);
                left ^= only(card);
                for (int value : values[card / 4]) {
                    if (value == need) addNew(found, group | only(card));
                    if (value > 0 && value < need) addGroups(left, group | only(card), need - value, found);
                }
            }
        }

        private static void addUnions(List<Long> groups, long riders, List<Long> all) {
            List<Long> takes = new ArrayList<>(groups);
            for (int i = 0; i < takes.size(); i++) { // the list grows as it is walked
                long take = takes.get(i);
                for (long group : groups) if ((take & group) == 0) addNew(takes, take | group);
                for (int rider : each(riders & ~take)) addNew(takes, take | only(rider));
                addNew(all, take);
            }
        }

        private static void addNew(List<Long> takes, long take) {
            if (takes.size() <= MOST_MOVES && !takes.contains(take)) takes.add(take);
        }
    }

    /** Looks for the groups of one value that leave least behind: fewest points, then fewest cards, then the highest. */
    private static final class Search {
        final Rules rules;
        final int value;
        int work = MAX_WORK, leastLost;
        long leastDropped;

        Search(Rules rules, int value, int lost) {
            this.rules = rules;
            this.value = value;
            leastLost = lost;
        }

        boolean isSpent() { return work < 0 && leastLost != NOTHING_YET; }

        void from(long left, long dropped, int lost) {
            while (!isSpent() && (lost < leastLost || (lost == leastLost && comesFirst(leastDropped, dropped)))) {
                if (left == 0) {
                    leastDropped = dropped;
                    leastLost = lost;
                    return;
                }
                int rank = topRank(left);
                group(left, rank, value, dropped, lost);
                long gone = left & ofRank(rank) & ~rules.riders;
                left &= ~ofRank(rank);
                dropped |= gone;
                lost += rules.worthOf(gone);
            }
        }

        /** Adds a card of this rank to a group that lacks `need`, and finishes it with ranks that are no higher. */
        void group(long left, int rank, int need, long dropped, int lost) {
            work--;
            if (isSpent()) return;
            left ^= only(rules.dearest[16 * rank + (int) (left >> 4 * rank & 15)]);
            for (int own : rules.values[rank]) {
                if (own == need) from(left, dropped, lost);
                if (own == 0 || own >= need) continue;
                long next = left & rules.upTo[need - own] & only(4 * rank + 4) - 1;
                for (; next != 0; next &= ~ofRank(topRank(next))) group(left, topRank(next), need - own, dropped, lost);
            }
        }
    }

    /** A list of moves. `more` says that some were left out. */
    @SuppressWarnings("serial")
    public static final class Moves extends ArrayList<Move> {
        public boolean more;
    }

    /** A round with all its cards. */
    public static final class Round implements Cloneable {
        public Rules rules;
        public long table;
        public long[] hands, piles;
        public int[] sweeps;
        public int[] stock; // its first stockSize cards, dealt from the end
        public int stockSize, leader, mover, lastCapture;
        public int replay; // the card that must be played again after a challenge, or NO_CARD
        public boolean over;

        public Round copy() {
            try {
                Round other = (Round) clone();
                other.hands = hands.clone();
                other.piles = piles.clone();
                other.sweeps = sweeps.clone();
                return other;
            } catch (CloneNotSupportedException impossible) {
                throw new AssertionError(impossible);
            }
        }

        /** The mover's legal moves in the protocol's order. Past MOST_MOVES, only each card's best take is listed. */
        public Moves moves() {
            Moves moves = new Moves();
            for (int card : each(playable())) {
                for (long take : rules.takes(card, table)) moves.add(new Move(card, take));
            }
            if (moves.size() > MOST_MOVES) {
                moves.clear();
                moves.more = true;
                for (int card : each(playable())) {
                    long take = rules.bestTake(card, table);
                    if (take != 0) moves.add(new Move(card, take));
                    moves.add(new Move(card, 0));
                }
            }
            if (replay != NO_CARD) moves.removeIf(move -> rules.isShort(move, table));
            return moves;
        }

        /** Makes a legal move, which it does not check. A short move stands, as if nobody had challenged it. */
        public void apply(Move move) {
            int side = mover % rules.sides;
            hands[mover] ^= only(move.card);
            mover = (mover + 1) % rules.players;
            replay = NO_CARD;
            over = hands[mover] == 0 && stockSize == 0;
            table ^= move.take != 0 ? move.take : only(move.card);
            if (move.take != 0) {
                piles[side] |= move.take | only(move.card);
                lastCapture = side;
                if (table == 0 && (!over || rules.lastCardSweep)) sweeps[side]++;
            }
            if (over) {
                int dealer = (leader + rules.players - 1) % rules.players;
                piles[lastCapture == NOBODY ? dealer % rules.sides : lastCapture] |= table;
                table = 0;
            } else if (hands[mover] == 0) {
                int size = Math.min(6, stockSize / rules.players);
                for (int dealt = 0; dealt < size * rules.players; dealt++) {
                    hands[(leader + dealt / size) % rules.players] |= only(stock[--stockSize]);
                }
            }
        }

        /** Plays the round to its end with bestMove for every seat, and returns how many moves that took. */
        public int playOut() {
            int moves = 0;
            for (; !over; moves++) apply(rules.bestMove(playable(), table));
            return moves;
        }

        /** A side's points in this round. The bonus for most cards is included once it is over. */
        public int points(int side) {
            int bonus = over ? rules.mostCards : 0;
            for (int other = 0; other < rules.sides; other++) {
                if (other != side && count(piles[other]) >= count(piles[side])) bonus = 0;
            }
            return rules.pointsOf(piles[side]) + rules.sweep * sweeps[side] + bonus;
        }

        private long playable() { return replay == NO_CARD ? hands[mover] : only(replay); }
    }

    /** What one seat can see. It is made from a `start` request, and `read` takes each later one. */
    public static final class View {
        public final Rules rules;
        public final int seat, side, target, moveMs;
        public final SplittableRandom random; // seeded for each game, so that a match repeats
        public final List<Turn> turns = new ArrayList<>(); // this round's moves so far
        public long hand, table, unseen;
        public long[] captured; // by side, like sweeps and scores
        public int[] sweeps, scores, handSizes;
        public int roundNumber, stock, lastCapture, bankMs, replay;
        public int mover; // an opponent, when you are asked to challenge
        public Move pending; // the move that you may challenge, or null
        public Moves options;
        private final Json parameters;
        private final List<String> values = new ArrayList<>();

        public View(String startLine) {
            Json start = new Json(startLine, 0);
            rules = new Rules(start);
            seat = start.get("seat").number(0);
            side = seat % rules.sides;
            target = start.get("target").number(0);
            moveMs = start.get("limits").get("move_ms").number(0);
            random = new SplittableRandom(start.get("seed").number(0));
            parameters = start.get("parameters");
        }

        /** A number from bot.toml or --param. */
        public double parameter(String name, double otherwise) {
            return parameters.get(name).isNull() ? otherwise : Double.parseDouble(parameters.get(name).source());
        }

        /** Says what the bot thinks a move is worth; higher is better. Its owner sees that on the cards. */
        public void explain(Move move, double value) {
            if (values.size() == MOST_MOVES) return;
            boolean isMove = move != null && move.card >= 0 && move.card < 52 && move.take >>> 52 == 0;
            var text = new StringBuilder("{").append(isMove ? fields(move) : "\"card\":null").append(",\"value\":");
            values.add(text.append(Double.isFinite(value) ? Double.toString(value) : "null").append("}").toString());
        }

        public View read(String line) { return read(new Json(line, 0)); }

        private View read(Json request) {
            values.clear();
            if (request.get("round").number(0) != roundNumber) turns.clear();
            roundNumber = request.get("round").number(0);
            for (Json turn : request.get("recent").items) {
                if (turn.get("round").number(0) == roundNumber) turns.add(new Turn(turn.get("seat").number(0), turn.move()));
            }
            hand = request.get("hand").cards();
            table = request.get("table").cards();
            pending = request.get("move").move();
            mover = request.get("move").get("seat").number(seat);
            unseen = only(52) - 1 & ~hand & ~table & ~(pending == null ? 0 : only(pending.card));
            List<Json> piles = request.get("captured").items;
            captured = new long[piles.size()];
            for (int i = 0; i < captured.length; i++) unseen &= ~(captured[i] = piles.get(i).cards());
            sweeps = request.get("sweeps").numbers();
            scores = request.get("scores").numbers();
            handSizes = request.get("hand_sizes").numbers();
            stock = request.get("stock").number(0);
            lastCapture = request.get("last_capture").number(NOBODY);
            bankMs = request.get("bank_ms").number(0);
            options = new Moves();
            options.more = request.get("more_options").isTrue();
            for (Json option : request.get("options").items) if (option.move() != null) options.add(option.move());
            replay = request.get("challenged").isTrue() ? options.get(0).card : NO_CARD;
            return this;
        }

        /** A round that looks the same from this seat, with the unseen cards dealt at random. A pending move is not yet made. */
        public Round sample() {
            Round round = new Round();
            round.stock = each(unseen);
            for (int card : round.stock) {
                int place = random.nextInt(round.stockSize + 1);
                round.stock[round.stockSize++] = round.stock[place];
                round.stock[place] = card;
            }
            round.hands = new long[rules.players];
            round.hands[seat] = hand;
            if (pending != null) round.hands[mover] = only(pending.card);
            for (int other = 0; other < rules.players; other++) {
                while (count(round.hands[other]) < handSizes[other]) round.hands[other] |= only(round.stock[--round.stockSize]);
            }
            round.rules = rules;
            round.table = table;
            round.piles = captured.clone();
            round.sweeps = sweeps.clone();
            round.leader = roundNumber % rules.players;
            round.mover = mover;
            round.lastCapture = lastCapture;
            round.replay = replay;
            return round;
        }
    }

    /** Answers requests until input ends. The bot never challenges. */
    public static void run(Function<View, Move> play) { run(play, null); }

    public static void run(Function<View, Move> play, Predicate<View> challenge) {
        PrintStream answers = System.out;
        System.setOut(System.err); // so that what the bot prints goes to its log
        View view = null;
        String path = System.getenv("TABLIC_REQUESTS"); // a file of requests leaves standard input to a debugger
        boolean isFile = path != null && !path.isEmpty();
        try (var input = new BufferedReader(new InputStreamReader(isFile ? new FileInputStream(path) : System.in, StandardCharsets.UTF_8))) {
            for (String line; (line = input.readLine()) != null; ) {
                if (isFile && !input.ready()) breakpoint();
                Json request = new Json(line, 0);
                List<Json> options = request.get("options").items;
                String type = request.get("type").text(), answer = options.get(0).source();
                if (type.equals("start")) view = new View(line);
                if (type.equals("play")) answer = asAnswer(play.apply(view.read(request)), options);
                if (type.equals("challenge")) {
                    view.read(request);
                    if (challenge != null && challenge.test(view)) answer = options.get(1).source();
                }
                var sent = new StringBuilder("{\"id\":").append(request.get("id").source());
                if (type.equals("play") && !view.values.isEmpty()) {
                    sent.append(",\"values\":[").append(String.join(",", view.values)).append("]");
                }
                answers.println(sent.append(answer.contains(":") ? "," : "").append(answer, 1, answer.length()));
                answers.flush();
            }
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** Is called before the last request of a file, for a debugger to break on. */
    static void breakpoint() {}

    private static String asAnswer(Move move, List<Json> options) {
        if (move == null) throw new NullPointerException("play must return a move, such as view.options.get(0)");
        for (Json option : options) {
            if (option.move().card == move.card && option.move().take == move.take) return option.source();
        }
        return "{" + fields(move) + "}";
    }

    // Without +, whose first use costs tens of milliseconds on the bot's clock.
    private static String fields(Move move) {
        var text = new StringBuilder("\"card\":\"").append(name(move.card)).append("\",\"take\":[");
        if (move.take != 0) text.append('"').append(String.join("\",\"", names(move.take))).append('"');
        return text.append(']').toString();
    }

    /** Just enough JSON for the referee's requests. A missing field reads as null. */
    private static final class Json {
        static final Json NULL = new Json("null", 0);

        final Map<String, Json> fields = new HashMap<>();
        final List<Json> items = new ArrayList<>();
        private final String line;
        private final int start;
        private int end;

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

        boolean isNull() { return line.charAt(start) == 'n'; }

        boolean isTrue() { return line.charAt(start) == 't'; }

        int number(int otherwise) { return isNull() ? otherwise : Integer.parseInt(source()); }

        String text() {
            var text = new StringBuilder();
            for (int at = start + 1; at < end - 1; at++) {
                boolean isCode = line.charAt(at) == '\\' && line.charAt(++at) == 'u';
                text.append(isCode ? (char) Integer.parseInt(line.substring(at + 1, (at += 4) + 1), 16) : line.charAt(at));
            }
            return text.toString();
        }

        int[] numbers() {
            int[] numbers = new int[items.size()];
            for (int i = 0; i < numbers.length; i++) numbers[i] = items.get(i).number(0);
            return numbers;
        }

        long cards() {
            long cards = 0;
            for (Json item : items) cards |= only(card(item.text()));
            return cards;
        }

        Move move() { return get("card").isNull() ? null : new Move(card(get("card").text()), get("take").cards()); }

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
}
