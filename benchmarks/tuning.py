"""How near `tablic tune` comes to a known best value in 1,500 games: python benchmarks/tuning.py [--runs 5]

The bot is `greedy`, but plays at random the more often, the further its parameter is from the best.
The games are played in this process. Exits with 1 if a run misses by more than a twelfth.
"""

import argparse
import sys
from random import Random

from tablic import BASIC, Game, best_move
from tablic.house import house_program
from tablic.referee import Bot, Report, Terms
from tablic.shuffle import bot_seed
from tablic.testing.spsa import Range
from tablic.testing.tuning import Duel, Tuning

SHAPES = {"linear": lambda off: 0.5 * abs(off), "square": lambda off: off * off}


def duel_for(shape, best, opponent):
    class InProcess(Duel):
        def play(self, trial):
            game, seats = Game(BASIC, trial.seed, deal=trial.leg.deal), trial.leg.seats
            dice = [Random(bot_seed(trial.seed, game.deal, seat)) for seat in range(2)]
            slips = [*(shape(values["x"] - best) for values in trial.parameters), 0]
            while not game.over:
                state = game.round
                if state.pending:
                    game.answer(False)
                elif dice[state.seat].random() < slips[seats[state.seat]]:
                    game.play(dice[state.seat].choice(state.options().moves))
                else:
                    game.play(best_move(BASIC, state.hands[state.seat], state.table))
            return Report({"scores": game.scores, "seats": seats, "fault": None}, [], None, [])

    greedy = Bot("greedy", house_program("greedy"))
    return InProcess(greedy, greedy if opponent == "greedy" else None, Terms(), False)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs, worst = parser.parse_args().runs, 0
    print("slips | against | mean miss | worst miss, as parts of the range; the target is 0.083")
    for name, shape in SHAPES.items():
        for opponent in ("itself", "greedy"):
            misses = []
            for run in range(runs):
                best = 0.1 + 0.8 * (run + 0.3) / runs
                tuning = Tuning(duel_for(shape, best, opponent), {"x": Range(0, 1)}, 1500, f"run {run}", 8)
                list(tuning.play(1))
                misses.append(abs(tuning.search.best()["x"] - best))
            worst = max(worst, *misses)
            print(name, opponent, f"{sum(misses) / runs:.3f}", f"{max(misses):.3f}", sep=" | ", flush=True)
    sys.exit(0 if worst <= 1 / 12 else 1)


if __name__ == "__main__":
    main()
