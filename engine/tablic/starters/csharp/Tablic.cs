// The rules of Tablić and the bot protocol, for C#. A site has this file, so you need not upload it.
#nullable enable

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Text;

/// <summary>A card is a number from 0 to 51, in the order AC AD AH AS 2C ... KS. A set of cards is a long, a bit each.</summary>
public static class Tablic {
    public const int NoCard = -1, Nobody = -1, MostMoves = 200;
    const string Ranks = "A23456789TJQK", Suits = "CDHS";
    const int Point = 64, MaxWork = 200_000, NothingYet = 1 << 30;
    // A game is too short to wait for .NET to find out which methods are busy.
    const MethodImplOptions Busy = MethodImplOptions.AggressiveOptimization, Small = MethodImplOptions.AggressiveInlining;

    public static long Only(int card) => 1L << card;

    public static int Count(long cards) => BitOperations.PopCount((ulong)cards);

    /// <summary>The cards of a set, in order.</summary>
    public static int[] Each(long cards) {
        var listed = new int[Count(cards)];
        for (int i = 0; cards != 0; cards &= cards - 1) listed[i++] = First(cards);
        return listed;
    }

    /// <summary>Reads a name such as "TD", the ten of diamonds.</summary>
    public static int Card(string name) => 4 * Ranks.IndexOf(name[0]) + Suits.IndexOf(name[1]);

    public static string Name(int card) => new(new[] { Ranks[card / 4], Suits[card % 4] });

    public static List<string> Names(long cards) {
        var names = new List<string>();
        foreach (int card in Each(cards)) names.Add(Name(card));
        return names;
    }

    static int First(long cards) => BitOperations.TrailingZeroCount(cards);

    static int TopRank(long cards) => BitOperations.Log2((ulong)cards) >> 2;

    static long OfRank(int rank) => 15L << 4 * rank;

    /// <summary>Whether the lowest card that is in only one of the sets is in the first.</summary>
    [MethodImpl(Small)]
    static bool ComesFirst(long one, long other) => ((one ^ other) & -(one ^ other) & one) != 0;

    /// <summary>The take of a lay-down is 0.</summary>
    public readonly record struct Move(int Card, long Take) {
        public override string ToString() => Name(Card) + " [" + string.Join(" ", Names(Take)) + "]";

        internal string JsonFields() {
            string take = Take == 0 ? "" : "\"" + string.Join("\",\"", Names(Take)) + "\"";
            return "\"card\":\"" + Name(Card) + "\",\"take\":[" + take + "]";
        }
    }

    public sealed record Turn(int Seat, Move Move);

    /// <summary>A rule set and a seating. A seat's side is seat % Sides.</summary>
    public sealed class Rules {
        public readonly int Players, Sides, MostCards, Sweep;
        public readonly int[][] Values = new int[13][]; // by rank; only an ace may have two
        public readonly int[] Points = new int[52];
        public readonly bool FacesByRank, LastCardSweep, Challenges;
        internal long Riders; // may count 0, and so go along with any group
        internal readonly long[] UpTo = new long[21]; // may count from 1 to this
        internal readonly int[] Dearest = new int[13 * 16], Worth = new int[13 * 16]; // by rank and set of suits
        readonly long[] alike = new long[13]; // what a rank takes without any adding
        readonly int[] sums = new int[13]; // a bit for each sum that a rank takes

        internal Rules(Json start) {
            Json given = start["rules"];
            Players = start["players"].Number(2);
            Sides = start["teams"].IsTrue ? 2 : Players;
            MostCards = given["most_cards"].Number();
            Sweep = given["sweep"].Number();
            FacesByRank = given["faces"].Text() == "rank";
            LastCardSweep = given["last_card_sweep"].IsTrue;
            Challenges = given["challenges"].IsTrue;
            for (int card = 0; card < 52; card++) Points[card] = given["points"][Name(card)].Number();
            for (int rank = 0; rank < 13; rank++) {
                Values[rank] = given["values"][Ranks.Substring(rank, 1)].Numbers();
                Prepare(rank);
            }
            foreach (int card in Each(Riders)) alike[card / 4] = Riders;
        }

        void Prepare(int rank) {
            for (int suits = 1; suits < 16; suits++) {
                long cards = (long)suits << 4 * rank;
                int best = First(cards);
                foreach (int card in Each(cards)) if (Points[card] > Points[best]) best = card;
                Dearest[16 * rank + suits] = best;
                Worth[16 * rank + suits] = WorthOf(cards);
            }
            if (FacesByRank && rank >= 10) {
                alike[rank] = OfRank(rank);
                return;
            }
            foreach (int own in Values[rank]) {
                if (own > 0) sums[rank] |= 1 << own;
                else Riders |= OfRank(rank);
                for (int value = own; value > 0 && value <= 20; value++) UpTo[value] |= OfRank(rank);
            }
        }

        [MethodImpl(Small)]
        public int PointsOf(long cards) {
            int total = 0;
            for (; cards != 0; cards &= cards - 1) total += Points[First(cards)];
            return total;
        }

        /// <summary>The take with most points, then most cards, or 0. On a very crowded table it may settle for a good one.</summary>
        public long BestTake(int card, long table) => BestForRank(card / 4, table, SumsIn(table));

        /// <summary>The move of the house bot greedy: most points now, then most cards, or else the cheapest lay-down.</summary>
        [MethodImpl(Busy)]
        public Move BestMove(long hand, long table) {
            int onTable = SumsIn(table), best = NoCard, bestGain = int.MinValue;
            long bestTake = 0;
            for (; hand != 0; hand &= hand - 1) {
                int card = First(hand), gain = -Points[card];
                long take = 0;
                if ((onTable & sums[card >> 2]) != 0 || (table & alike[card >> 2]) != 0) {
                    take = BestForRank(card >> 2, table, onTable);
                    gain = WorthOf(take) + Point * (Points[card] + (take == table ? Sweep : 0));
                }
                if (gain > bestGain) (best, bestTake, bestGain) = (card, take, gain);
            }
            return new Move(best, bestTake);
        }

        /// <summary>Whether the cards split into one or more groups of the card's value.</summary>
        public bool CanTake(int card, long take) => Fitting(card, take) != 0;

        /// <summary>Whether a legal move leaves cards that it could have taken too.</summary>
        public bool IsShort(Move move, long table) {
            long left = table & ~move.Take;
            int open = SumsIn(left) & sums[move.Card / 4] | ((left & alike[move.Card / 4]) != 0 ? 1 : 0);
            if (move.Take == 0) return open != 0;
            int fitting = Fitting(move.Card, move.Take);
            return (fitting & open) != 0 || (fitting > 1 && (left & Riders) != 0);
        }

        [MethodImpl(Small)]
        int WorthOf(long cards) => Point * PointsOf(cards) + Count(cards);

        /// <summary>Bit n says that some of the cards add up to n.</summary>
        [MethodImpl(Small)]
        int SumsIn(long cards) {
            int found = 1;
            for (cards &= UpTo[20]; cards != 0; cards &= cards - 1) {
                int[] own = Values[First(cards) >> 2];
                found |= found << own[0] | found << own[^1];
            }
            return found;
        }

        [MethodImpl(Busy)]
        long BestForRank(int rank, long table, int onTable) {
            long best = table & alike[rank];
            for (int open = onTable & sums[rank]; open != 0; open &= open - 1) {
                long take = MostFor(First(open), table, NothingYet);
                int gain = best == 0 ? 1 : WorthOf(take) - WorthOf(best);
                if (gain > 0 || (gain == 0 && ComesFirst(take, best))) best = take;
            }
            return best;
        }

        /// <summary>The caller knows that the cards hold a group. Takes that lose `lost` or more are of no interest.</summary>
        [MethodImpl(Small)]
        long MostFor(int value, long cards, int lost) {
            var search = new Search { Rules = this, Value = value, Work = MaxWork, Lost = lost };
            search.Split(cards & UpTo[value], 0, 0);
            return search.Lost == lost ? 0 : cards & (UpTo[value] & ~search.Dropped | Riders);
        }

        /// <summary>The values of the card under which the take is whole, a bit each. Bit 0 is for a take without adding.</summary>
        int Fitting(int card, long take) {
            int fitting = take != 0 && (take & ~alike[card / 4]) == 0 ? 1 : 0;
            foreach (int value in Each(SumsIn(take) & sums[card / 4])) {
                if (MostFor(value, take, 1) == take) fitting |= 1 << value;
            }
            return fitting;
        }

        /// <summary>Every take of a card, and the lay-down. It stops once there are more than MostMoves.</summary>
        internal List<long> Takes(int card, long table) {
            List<long> all = new(), groups = new();
            foreach (int other in Each(table & alike[card / 4])) groups.Add(Only(other));
            AddUnions(groups, 0, all);
            foreach (int value in Each(sums[card / 4])) {
                groups.Clear();
                AddGroups(table, 0, value, groups);
                AddUnions(groups, table & Riders, all);
            }
            all.Add(0);
            all.Sort((a, b) => Count(a) != Count(b) ? Count(b) - Count(a) : a == b ? 0 : ComesFirst(a, b) ? -1 : 1);
            return all;
        }

        void AddGroups(long left, long group, int need, List<long> found) {
            for (left &= UpTo[need]; found.Count <= MostMoves && (SumsIn(left) >> need & 1) != 0;) {
                int card = First(left);
                left ^= Only(card);
                foreach (int value in Values[card / 4]) {
                    if (value == need) AddNew(found, group | Only(card));
                    if (value > 0 && value < need) AddGroups(left, group | Only(card), need - value, found);
                }
            }
        }

        static void AddUnions(List<long> groups, long riders, List<long> all) {
            var takes = new List<long>(groups);
            for (int i = 0; i < takes.Count; i++) { // the list grows as it is walked
                long take = takes[i];
                foreach (long group in groups) if ((take & group) == 0) AddNew(takes, take | group);
                for (long left = riders & ~take; left != 0; left &= left - 1) AddNew(takes, take | left & -left);
                AddNew(all, take);
            }
        }

        static void AddNew(List<long> takes, long take) {
            if (takes.Count <= MostMoves && !takes.Contains(take)) takes.Add(take);
        }
    }

    /// <summary>Looks for the groups of one value that leave least behind: fewest points, then fewest cards, then the highest.</summary>
    struct Search {
        public Rules Rules;
        public int Value, Work, Lost;
        public long Dropped;

        readonly bool IsSpent => Work < 0 && Lost != NothingYet;

        [MethodImpl(Busy)]
        public void Split(long left, long dropped, int lost) {
            while (!IsSpent && (lost < Lost || (lost == Lost && ComesFirst(Dropped, dropped)))) {
                if (left == 0) {
                    (Dropped, Lost) = (dropped, lost);
                    return;
                }
                int rank = TopRank(left);
                Group(left, rank, Value, dropped, lost);
                long gone = left & OfRank(rank) & ~Rules.Riders;
                left &= ~OfRank(rank);
                dropped |= gone;
                lost += Rules.Worth[16 * rank + (int)(gone >> 4 * rank)];
            }
        }

        /// <summary>Adds a card of this rank to a group that lacks `need`, and finishes it with ranks that are no higher.</summary>
        [MethodImpl(Busy)]
        void Group(long left, int rank, int need, long dropped, int lost) {
            Work--;
            if (IsSpent) return;
            left ^= Only(Rules.Dearest[16 * rank + (int)(left >> 4 * rank & 15)]);
            foreach (int own in Rules.Values[rank]) {
                if (own == need) Split(left, dropped, lost);
                if (own == 0 || own >= need) continue;
                long next = left & Rules.UpTo[need - own] & Only(4 * rank + 4) - 1;
                for (; next != 0; next &= ~OfRank(TopRank(next))) Group(left, TopRank(next), need - own, dropped, lost);
            }
        }
    }

    /// <summary>A list of moves. `More` says that some were left out.</summary>
    public sealed class Moves : List<Move> {
        public bool More;
    }

    /// <summary>Four values, by seat or by side, that are copied with the round that holds them.</summary>
    [InlineArray(4)]
    public struct Four<T> {
        T first;
    }

    /// <summary>A round with all its cards.</summary>
    public sealed class Round {
        public readonly Rules Rules;
        public long Table;
        public Four<long> Hands, Piles;
        public Four<int> Sweeps;
        public int[] Stock; // its first StockSize cards, dealt from the end
        public int StockSize, Leader, Mover, LastCapture;
        public int Replay; // the card that must be played again after a challenge, or NoCard
        public bool Over;

        internal Round(Rules rules, int[] stock) => (Rules, Stock, StockSize) = (rules, stock, stock.Length);

        [MethodImpl(Busy)]
        public Round Copy() => new(Rules, Stock) {
            Table = Table, Hands = Hands, Piles = Piles, Sweeps = Sweeps, StockSize = StockSize,
            Leader = Leader, Mover = Mover, LastCapture = LastCapture, Replay = Replay, Over = Over,
        };

        /// <summary>The mover's legal moves in the protocol's order. Past MostMoves, only each card's best take is listed.</summary>
        public Moves Moves() {
            var moves = new Moves();
            foreach (int card in Each(Playable)) {
                foreach (long take in Rules.Takes(card, Table)) moves.Add(new Move(card, take));
            }
            if (moves.Count > MostMoves) {
                moves = new Moves { More = true };
                foreach (int card in Each(Playable)) {
                    long take = Rules.BestTake(card, Table);
                    if (take != 0) moves.Add(new Move(card, take));
                    moves.Add(new Move(card, 0));
                }
            }
            if (Replay != NoCard) moves.RemoveAll(move => Rules.IsShort(move, Table));
            return moves;
        }

        /// <summary>Makes a legal move, which it does not check. A short move stands, as if nobody had challenged it.</summary>
        [MethodImpl(Busy)]
        public void Apply(Move move) {
            int side = Mover < Rules.Sides ? Mover : Mover - Rules.Sides;
            Hands[Mover] ^= Only(move.Card);
            Mover = Mover + 1 == Rules.Players ? 0 : Mover + 1;
            Replay = NoCard;
            Over = Hands[Mover] == 0 && StockSize == 0;
            Table ^= move.Take != 0 ? move.Take : Only(move.Card);
            if (move.Take != 0) {
                Piles[side] |= move.Take | Only(move.Card);
                LastCapture = side;
                if (Table == 0 && (!Over || Rules.LastCardSweep)) Sweeps[side]++;
            }
            if (Over) {
                int dealer = (Leader + Rules.Players - 1) % Rules.Players;
                Piles[LastCapture == Nobody ? dealer % Rules.Sides : LastCapture] |= Table;
                Table = 0;
            } else if (Hands[Mover] == 0) {
                int size = Math.Min(6, StockSize / Rules.Players);
                for (int step = 0; step < Rules.Players; step++) Deal((Leader + step) % Rules.Players, size);
            }
        }

        /// <summary>Plays the round to its end with BestMove for every seat, and returns how many moves that took.</summary>
        [MethodImpl(Busy)]
        public int PlayOut() {
            int moves = 0;
            for (; !Over; moves++) Apply(Rules.BestMove(Playable, Table));
            return moves;
        }

        /// <summary>A side's points in this round. The bonus for most cards is included once it is over.</summary>
        [MethodImpl(Busy)]
        public int Points(int side) {
            int bonus = Over ? Rules.MostCards : 0;
            for (int other = 0; other < Rules.Sides; other++) {
                if (other != side && Count(Piles[other]) >= Count(Piles[side])) bonus = 0;
            }
            return Rules.PointsOf(Piles[side]) + Rules.Sweep * Sweeps[side] + bonus;
        }

        long Playable => Replay == NoCard ? Hands[Mover] : Only(Replay);

        [MethodImpl(Small)]
        internal void Deal(int seat, int count) {
            for (; count > 0; count--) Hands[seat] |= Only(Stock[--StockSize]);
        }
    }

    /// <summary>What one seat can see. It is made from a `start` request, and `Read` takes each later one.</summary>
    public sealed class View {
        public readonly Rules Rules;
        public readonly int Seat, Side, Target, MoveMs;
        public readonly Random Random; // seeded for each game, so that a match repeats
        public readonly List<Turn> Turns = new(); // this round's moves so far
        public long Hand, Table, Unseen;
        public long[] Captured = { }; // by side, like Sweeps and Scores
        public int[] Sweeps = { }, Scores = { }, HandSizes = { };
        public int RoundNumber, Stock, LastCapture, BankMs, Replay;
        public int Mover; // an opponent, when you are asked to challenge
        public Move? Pending; // the move that you may challenge
        public Moves Options = new();
        readonly Json parameters;
        readonly List<string> values = new();

        public View(string startLine) {
            var start = new Json(startLine, 0);
            Rules = new Rules(start);
            Seat = start["seat"].Number();
            Side = Seat % Rules.Sides;
            Target = start["target"].Number();
            MoveMs = start["limits"]["move_ms"].Number();
            Random = new Random(start["seed"].Number());
            parameters = start["parameters"];
        }

        /// <summary>A number from bot.toml or --param.</summary>
        public double Parameter(string name, double otherwise) =>
            parameters[name].IsNull ? otherwise : double.Parse(parameters[name].Source, CultureInfo.InvariantCulture);

        /// <summary>Says what you think a move is worth, the higher the better. Your replay shows it on the cards.</summary>
        public void Explain(Move move, double value) {
            string number = double.IsFinite(value) ? value.ToString(CultureInfo.InvariantCulture) : "null";
            if (values.Count < MostMoves) values.Add("{" + move.JsonFields() + ",\"value\":" + number + "}");
        }

        public View Read(string line) => Read(new Json(line, 0));

        internal View Read(Json request) {
            if (request["round"].Number() != RoundNumber) Turns.Clear();
            RoundNumber = request["round"].Number();
            foreach (Json turn in request["recent"].Items) {
                if (turn["round"].Number() == RoundNumber) Turns.Add(new Turn(turn["seat"].Number(), turn.AsMove()));
            }
            Hand = request["hand"].Cards();
            Table = request["table"].Cards();
            Pending = request["move"].IsNull ? null : request["move"].AsMove();
            Mover = request["move"]["seat"].Number(Seat);
            Unseen = Only(52) - 1 & ~Hand & ~Table & ~(Pending is Move pending ? Only(pending.Card) : 0);
            List<Json> piles = request["captured"].Items;
            Captured = new long[piles.Count];
            for (int side = 0; side < piles.Count; side++) Unseen &= ~(Captured[side] = piles[side].Cards());
            Sweeps = request["sweeps"].Numbers();
            Scores = request["scores"].Numbers();
            HandSizes = request["hand_sizes"].Numbers();
            Stock = request["stock"].Number();
            LastCapture = request["last_capture"].Number(Nobody);
            BankMs = request["bank_ms"].Number();
            Options = new Moves { More = request["more_options"].IsTrue };
            foreach (Json option in request["options"].Items) if (!option["card"].IsNull) Options.Add(option.AsMove());
            Replay = request["challenged"].IsTrue ? Options[0].Card : NoCard;
            values.Clear();
            return this;
        }

        /// <summary>A round that looks the same from this seat, with the unseen cards dealt at random. A pending move is not yet made.</summary>
        [MethodImpl(Busy)]
        public Round Sample() {
            var stock = new int[Count(Unseen)];
            int size = 0;
            for (long left = Unseen; left != 0; left &= left - 1) {
                int place = Random.Next(size + 1);
                stock[size++] = stock[place];
                stock[place] = First(left);
            }
            var round = new Round(Rules, stock) {
                Table = Table, Leader = RoundNumber % Rules.Players, Mover = Mover, LastCapture = LastCapture, Replay = Replay,
            };
            round.Hands[Seat] = Hand;
            if (Pending is Move pending) round.Hands[Mover] = Only(pending.Card);
            for (int seat = 0; seat < HandSizes.Length; seat++) round.Deal(seat, HandSizes[seat] - Count(round.Hands[seat]));
            for (int side = 0; side < Captured.Length; side++) (round.Piles[side], round.Sweeps[side]) = (Captured[side], Sweeps[side]);
            return round;
        }

        internal string Answer(Move move, List<Json> options) {
            string answer = "{" + move.JsonFields() + "}";
            foreach (Json option in options) {
                if (option["take"].Cards() == move.Take && Card(option["card"].Text()) == move.Card) answer = option.Source;
            }
            return values.Count == 0 ? answer : answer[..^1] + ",\"values\":[" + string.Join(",", values) + "]}";
        }
    }

    /// <summary>Answers requests until input ends. Without `challenge`, the bot never challenges.</summary>
    public static void Run(Func<View, Move> play, Func<View, bool>? challenge = null) {
        string path = Environment.GetEnvironmentVariable("TABLIC_REQUESTS") ?? "";
        using var input = new StreamReader(path == "" ? Console.OpenStandardInput() : File.OpenRead(path));
        using Stream answers = Console.OpenStandardOutput();
        Console.SetOut(Console.Error); // so that what the bot prints goes to its log
        View view = null!;
        while (input.ReadLine() is string line) {
            var request = new Json(line, 0);
            List<Json> options = request["options"].Items;
            string type = request["type"].Text(), answer = options[0].Source;
            if (type == "start") view = new View(line);
            if (type is "play" or "challenge") view.Read(request);
            if (path != "" && input.Peek() < 0) Breakpoint();
            if (type == "play") answer = view.Answer(play(view), options);
            if (type == "challenge" && challenge != null && challenge(view)) answer = options[1].Source;
            string rest = (answer.Contains(':') ? "," : "") + answer.Substring(1);
            answers.Write(Encoding.UTF8.GetBytes("{\"id\":" + request["id"].Source + rest + "\n"));
        }
    }

    /// <summary>A debugger stops here, just before the last request of a file is played.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Breakpoint() {
        if (Debugger.IsAttached) Debugger.Break();
    }

    /// <summary>Just enough JSON for the referee's requests, and quicker to start than .NET's. A missing field reads as null.</summary>
    internal sealed class Json {
        static readonly Json Null = new("null", 0);

        public readonly List<Json> Items = new();
        readonly Dictionary<string, Json>? fields;
        readonly string line;
        readonly int start;
        int end;

        public Json(string line, int position) {
            (this.line, end) = (line, position);
            char first = SkipSeparators();
            start = end++;
            if (first is '{' or '[') {
                fields = first == '{' ? new() : null;
                while (SkipSeparators() is not ('}' or ']')) {
                    if (fields != null) fields[Next().Text()] = Next();
                    else Items.Add(Next());
                }
                end++;
            } else if (first == '"') {
                while (line[end] != '"') end += line[end] == '\\' ? 2 : 1;
                end++;
            } else {
                while (end < line.Length && line[end] is not (' ' or ',' or ']' or '}')) end++;
            }
        }

        public Json this[string name] => fields != null && fields.TryGetValue(name, out Json? found) ? found : Null;

        public string Source => line.Substring(start, end - start);

        public bool IsNull => line[start] == 'n';

        public bool IsTrue => line[start] == 't';

        public int Number(int otherwise = 0) => IsNull ? otherwise : int.Parse(Source, CultureInfo.InvariantCulture);

        public string Text() {
            var text = new StringBuilder();
            for (int at = start + 1; at < end - 1; at++) {
                bool isCode = line[at] == '\\' && line[++at] == 'u';
                text.Append(isCode ? (char)Convert.ToInt32(line.Substring(at + 1, 4), 16) : line[at]);
                if (isCode) at += 4;
            }
            return text.ToString();
        }

        public int[] Numbers() {
            var numbers = new int[Items.Count];
            for (int i = 0; i < numbers.Length; i++) numbers[i] = Items[i].Number();
            return numbers;
        }

        public long Cards() {
            long cards = 0;
            foreach (Json item in Items) cards |= Only(Card(item.Text()));
            return cards;
        }

        public Move AsMove() => new(Card(this["card"].Text()), this["take"].Cards());

        Json Next() {
            var value = new Json(line, end);
            end = value.end;
            return value;
        }

        char SkipSeparators() {
            while (line[end] is ' ' or ',' or ':') end++;
            return line[end];
        }
    }
}
