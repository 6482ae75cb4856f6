"""Memory over 100,000 games in one process: python benchmarks/memory.py

Bots choose at random among their options or greedily, which reaches more tables than either alone.
Exits with 1 if the second half of the games adds more than 5% to the peak of the first half.
"""

import resource
import sys
from random import Random

from tablic import BASIC, CLASSIC, Game, best_move

GAMES = 100_000


def play(deal: int, random: Random) -> None:
    game = Game((BASIC, CLASSIC)[deal % 2], "memory", deal=deal)
    while not game.over:
        state = game.round
        if state.pending:
            game.answer(random.random() < 0.5)
        elif random.random() < 0.25:
            game.play(random.choice(state.options().moves))
        else:
            game.play(
                best_move(
                    game.rules, [state.replay] if state.replay else state.hands[state.seat], state.table
                )
            )


def main() -> int:
    random, peaks = Random(0), {}
    for games in range(1, GAMES + 1):
        play(games, random)
        if games % (GAMES // 10) == 0:
            peaks[games] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{games:7,} games: {peaks[games]:.1f} MiB", flush=True)
    growth = peaks[GAMES] / peaks[GAMES // 2]
    print(f"The second half: {growth:.3f}x the first (target 1.05x or less)")
    return growth > 1.05


if __name__ == "__main__":
    sys.exit(main())
