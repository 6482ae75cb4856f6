import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;

/** Plays the rounds of harness.py with Tablic.java. */
class Driver {
    static final StringBuilder said = new StringBuilder();

    static void say(long... numbers) {
        for (long number : numbers) said.append(number).append(' ');
    }

    static long bit(boolean value) { return value ? 1 : 0; }

    static void sayView(Tablic.View view, Tablic.Round round) {
        say(view.side, view.target, view.moveMs, view.bankMs, view.scores[view.rules.sides - 1]);
        say((long) (10 * view.parameter("težina", 0)), view.unseen, view.options.size(), view.turns.size());
        if (!view.turns.isEmpty()) {
            Tablic.Turn last = view.turns.get(view.turns.size() - 1);
            say(last.seat(), last.move().card(), last.move().take());
        }
        long hidden = Arrays.stream(round.hands).sum();
        for (long hand : round.hands) say(Tablic.count(hand));
        for (int i = 0; i < round.stockSize; i++) hidden += Tablic.only(round.stock[i]);
        say(round.stockSize, round.hands[view.seat], hidden);
        say(bit(view.pending == null || (round.hands[view.mover] & Tablic.only(view.pending.card())) != 0));
        say(bit(!Arrays.equals(view.sample().stock, round.stock)));
        said.append('\n');
    }

    public static void main(String[] arguments) throws Exception {
        var input = new BufferedReader(new InputStreamReader(System.in));
        for (String start; (start = input.readLine()) != null; said.setLength(0)) {
            Tablic.View view = new Tablic.View(start).read(input.readLine());
            Tablic.Rules rules = view.rules;
            Tablic.Round round = view.sample();
            sayView(view, round);
            var numbers = Arrays.stream(input.readLine().split(" ")).mapToLong(Long::parseLong).iterator();
            for (int seat = 0; seat < rules.players; seat++) round.hands[seat] = numbers.nextLong();
            for (int i = round.stockSize - 1; i >= 0; i--) round.stock[i] = (int) numbers.nextLong();
            while (!round.over) {
                Tablic.Move best = rules.bestMove(round.hands[round.mover], round.table);
                Tablic.Move move = new Tablic.Move((int) numbers.nextLong(), numbers.nextLong());
                if (numbers.nextLong() == 1 && round.replay == Tablic.NO_CARD) round.replay = move.card();
                Tablic.Moves moves = round.moves();
                say(bit(moves.more), best.card(), best.take(), bit(rules.canTake(move.card(), numbers.nextLong())));
                for (Tablic.Move each : moves) say(each.card(), each.take(), bit(rules.isShort(each, round.table)));
                round.copy().apply(best); // must leave no trace
                round.apply(move);
                say(round.table, round.mover, round.hands[round.mover]);
                for (int side = 0; side < rules.sides; side++) say(round.points(side));
                said.append('\n');
            }
            System.out.print(said);
        }
    }
}
