// A Tablić bot to start from. Try it: tablic match Bot.cs greedy
// Tablic.cs has the rules, and a site has that file. What you print goes to a log that only you can read.

class Bot {
    // Chooses a move. view.Hand and view.Table are sets of cards, and view.Options are your legal moves.
    // It ignores what a move leaves for the next player: can you do better? view.Sample() and PlayOut() may help.
    static Tablic.Move Play(Tablic.View view) {
        Tablic.Move best = view.Options[0];
        int bestWorth = int.MinValue;
        foreach (Tablic.Move move in view.Options) {
            int worth = -view.Rules.Points[move.Card]; // what is laid down may go to an opponent
            if (move.Take != 0) {
                int sweep = move.Take == view.Table ? view.Rules.Sweep : 0;
                int won = view.Rules.PointsOf(move.Take | Tablic.Only(move.Card)) + sweep;
                worth = 100 * won + Tablic.Count(move.Take);
            }
            if (worth > bestWorth) {
                best = move;
                bestWorth = worth;
            }
        }
        return best;
    }

    static void Main() => Tablic.Run(Play);
}
