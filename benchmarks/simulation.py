"""Simulated moves a CPU second in every language, inside the sandbox: python benchmarks/simulation.py

Each bot plays whole games, and at each move plays the round out after every option in sampled deals. It
reports its count of moves and the referee its CPU time, so sampling, scoring and cold caches are all paid
for. The peer is OpenSpiel's hearts, played at random from Python, and needs the extra [rl].
Exits with 1 on a miss.
"""

import random
import statistics
import sys
import time

import pyspiel

from bots_sandbox import Program
from tablic import BASIC, CLASSIC
from tablic.house import house_program
from tablic.referee import Bot, Leg, Match, Terms, build_bot
from tablic.starters import STARTERS

PASSES = 3
SHARES_OF_C = {"rust": 0.7, "go": 0.3, "csharp": 0.3}
ONE_AT_A_TIME = "python, a move at a time"
BOTS = {
    "c": """#include "tablic.h"
static Move play(View *view) {
    long moves = 0, points = 0;
    for (int deal = 0; deal < 1000; deal++) {
        Round sampled = sample_round(view);
        for (int i = 0; i < view->options.count; i++) {
            Round round = sampled;
            apply_move(&round, view->options.at[i]);
            moves += 1 + play_out(&round);
            points += round_points(&round, 0);
        }
    }
    printf("%ld %ld\\n", moves, points);
    return best_move(view->rules, view->hand, view->table);
}
int main(void) { return tablic_run(play, NULL); }
""",
    "java": """class Bot { public static void main(String[] arguments) { Tablic.run(view -> {
    long moves = 0, points = 0;
    for (int deal = 0; deal < 1000; deal++) {
        Tablic.Round sampled = view.sample();
        for (Tablic.Move move : view.options) {
            Tablic.Round round = sampled.copy();
            round.apply(move);
            moves += 1 + round.playOut();
            points += round.points(0);
        }
    }
    System.out.println(moves + " " + points);
    return view.rules.bestMove(view.hand, view.table);
}); } }
""",
    "rust": """mod tablic;
fn main() { tablic::run(|view| {
    let (mut moves, mut points) = (0, 0);
    for _ in 0..1000 {
        let sampled = view.sample();
        for &option in &view.options {
            let mut round = sampled;
            round.apply(option);
            moves += 1 + round.play_out();
            points += round.points(0);
        }
    }
    println!("{moves} {points}");
    view.rules.best_move(view.hand, view.table)
}) }
""",
    "go": """package main
import "fmt"
func main() { RunTablic(func(view *View) Move {
    moves, points := 0, 0
    for deal := 0; deal < 1000; deal++ {
        sampled := view.Sample()
        for _, move := range view.Options {
            round := sampled
            round.Apply(move)
            moves += 1 + round.PlayOut()
            points += round.Points(0)
        }
    }
    fmt.Println(moves, points)
    return view.Rules.BestMove(view.Hand, view.Table)
}, nil) }
""",
    "csharp": """Tablic.Run(view => {
    long moves = 0, points = 0;
    for (int deal = 0; deal < 1000; deal++) {
        Tablic.Round sampled = view.Sample();
        foreach (Tablic.Move move in view.Options) {
            Tablic.Round round = sampled.Copy();
            round.Apply(move);
            moves += 1 + round.PlayOut();
            points += round.Points(0);
        }
    }
    Console.WriteLine($"{moves} {points}");
    return view.Rules.BestMove(view.Hand, view.Table);
});
""",
    "javascript": """require("./tablic.cjs").run((view) => {
  let [moves, points] = [0, 0];
  for (let deal = 0; deal < 100; deal++) {
    const sampled = view.sample();
    for (const move of view.options) {
      const round = sampled.copy();
      round.apply(move);
      moves += 1 + round.playOut();
      points += round.points(0);
    }
  }
  console.log(moves, points);
  return view.rules.bestMove(view.hand, view.table);
});
""",
    "python": """from tablic import best_move, run
from tablic.simulation import play_out
def play(view):
    points = play_out(view, view.options, 300)
    print(len(view.options) * 300 * (48 - len(view.turns)), points.sum())
    return best_move(view.rules, view.hand, view.table)
run(play)
""",
    ONE_AT_A_TIME: """import random
from tablic import best_move, run
def play(view):
    moves = points = 0
    for _ in range(20):
        state = view.sample(random)
        while not state.over:
            state.play(best_move(view.rules, state.hands[state.mover], state.table))
            moves += 1
        points += state.points()[0]
    print(moves, points)
    return best_move(view.rules, view.hand, view.table)
run(play)
""",
}


def built(name):
    language = name.partition(",")[0]
    entry = STARTERS[language].name
    return Bot(name, build_bot(Program({entry: BOTS[name].encode()}, language, entry), sandboxed=True))


def rate(bot, rules, deal):
    terms = Terms(rules, move_ms=10_000)
    report = Match([bot, Bot("greedy", house_program("greedy"))], terms, "speed", 1, True).play_leg(
        Leg(deal, (0, 1))
    )
    assert report.fault is None, report.logs[0]
    moves = sum(map(int, report.logs[0].split()[::2]))
    return 1000 * moves / report.game["usage"][0]["cpu_ms"]


def hearts_rate():
    game, moves, began = pyspiel.load_game("hearts"), 0, time.process_time()
    while time.process_time() < began + 0.5:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            moves += 1  # the dealing of each card counts too, in the peer's favour
    return moves / (time.process_time() - began)


def main():
    bots, met = [built(name) for name in BOTS], True
    for rules in (BASIC, CLASSIC):
        passes = [
            {bot.name: rate(bot, rules, deal) for bot in bots} | {"hearts": hearts_rate()}
            for deal in range(PASSES)
        ]
        rates = {name: statistics.median(each[name] for each in passes) for name in passes[0]}
        for name, found in rates.items():
            ratios = "; ".join(
                f"{found / rates[peer]:6.2f}× {peer}" for peer in ("c", ONE_AT_A_TIME, "hearts")
            )
            print(f"{rules.name:8}{name:26}{found:12,.0f}  {ratios}")
        met &= rates["c"] >= 5_000_000 and rates["python"] > max(10 * rates[ONE_AT_A_TIME], rates["hearts"])
        met &= all(rates[name] >= share * rates["c"] for name, share in SHARES_OF_C.items())
    shares = ", ".join(f"{name} {share}× c" for name, share in SHARES_OF_C.items())
    targets = f"C 5,000,000; {shares}; Python 10× {ONE_AT_A_TIME}, and ahead of hearts"
    print(f"Targets: {targets}:", "met" if met else "missed")
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
