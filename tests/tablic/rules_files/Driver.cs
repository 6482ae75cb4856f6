// Plays the rounds of harness.py with Tablic.cs.

var said = new System.Text.StringBuilder();

while (Console.ReadLine() is string start) {
    Tablic.View view = new Tablic.View(start).Read(Console.ReadLine());
    Tablic.Rules rules = view.Rules;
    Tablic.Round round = view.Sample();
    SayView(view, round);
    var numbers = new Queue<long>(Console.ReadLine().Split(' ').Select(long.Parse));
    for (int seat = 0; seat < rules.Players; seat++) round.Hands[seat] = numbers.Dequeue();
    for (int i = round.StockSize - 1; i >= 0; i--) round.Stock[i] = (int)numbers.Dequeue();
    while (!round.Over) {
        Tablic.Move best = rules.BestMove(round.Hands[round.Mover], round.Table);
        var move = new Tablic.Move((int)numbers.Dequeue(), numbers.Dequeue());
        if (numbers.Dequeue() == 1 && round.Replay == Tablic.NoCard) round.Replay = move.Card;
        Tablic.Moves moves = round.Moves();
        Say(Bit(moves.More), best.Card, best.Take, Bit(rules.CanTake(move.Card, numbers.Dequeue())));
        foreach (Tablic.Move each in moves) Say(each.Card, each.Take, Bit(rules.IsShort(each, round.Table)));
        round.Copy().Apply(best); // must leave no trace
        round.Apply(move);
        Say(round.Table, round.Mover, round.Hands[round.Mover]);
        for (int side = 0; side < rules.Sides; side++) Say(round.Points(side));
        said.Append('\n');
    }
}
Console.Write(said.ToString());

void Say(params long[] numbers) {
    foreach (long number in numbers) said.Append(number).Append(' ');
}

long Bit(bool value) => value ? 1 : 0;

void SayView(Tablic.View view, Tablic.Round round) {
    Say(view.Side, view.Target, view.MoveMs, view.BankMs, view.Scores[^1]);
    Say((long)(10 * view.Parameter("težina", 0)), view.Unseen, view.Options.Count, view.Turns.Count);
    if (view.Turns.Count > 0) Say(view.Turns[^1].Seat, view.Turns[^1].Move.Card, view.Turns[^1].Move.Take);
    long hidden = round.Stock.Take(round.StockSize).Sum(Tablic.Only);
    for (int seat = 0; seat < view.Rules.Players; seat++) {
        Say(Tablic.Count(round.Hands[seat]));
        hidden += round.Hands[seat];
    }
    Say(round.StockSize, round.Hands[view.Seat], hidden);
    Say(Bit(view.Pending is not Tablic.Move pending || (round.Hands[view.Mover] & Tablic.Only(pending.Card)) != 0));
    Say(Bit(!view.Sample().Stock.SequenceEqual(round.Stock)));
    said.Append('\n');
}
