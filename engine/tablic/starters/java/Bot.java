// A Tablić bot to start from. Try it: tablic match Bot.java greedy
// Tablic.java has the rules, and a site has that file. What you print goes to a log that only you can read.

public class Bot {
    // Chooses a move. view.hand and view.table are sets of cards, and view.options are your legal moves.
    // It ignores what a move leaves for the next player: can you do better? view.sample() and playOut() may help.
    static Tablic.Move play(Tablic.View view) {
        Tablic.Move best = null;
        int bestWorth = Integer.MIN_VALUE;
        for (Tablic.Move move : view.options) {
            int worth = -view.rules.points[move.card()]; // what is laid down may go to an opponent
            if (move.take() != 0) {
                int sweep = move.take() == view.table ? view.rules.sweep : 0;
                int won = view.rules.pointsOf(move.take() | Tablic.only(move.card())) + sweep;
                worth = 100 * won + Tablic.count(move.take());
            }
            if (worth > bestWorth) {
                best = move;
                bestWorth = worth;
            }
        }
        return best;
    }

    public static void main(String[] arguments) {
        Tablic.run(Bot::play);
    }
}
