"""Plays under a referee, and shares out the time."""

import gc
import random

from tablic import BASIC, CLASSIC, Game, Move, View, run

from .budget import Budget
from .player import Expert, is_open

_WORK_PER_MS = 600
"""Leaves room for reading the request, and for a machine that is busy."""
_LAST_DEAL_MOVES = 6
"""A move of an open last deal may take as long as this many more, out of the bank."""


class Clocked:
    def __init__(self, most_ms: float) -> None:
        self._most_ms = most_ms
        self._expert: Expert | None = None

    def play(self, view: View) -> Move:
        return self._for(view).play(view, self._budget(view))

    def challenge(self, view: View) -> bool:
        return self._for(view).challenge(view, self._budget(view))

    def _for(self, view: View) -> Expert:
        self._expert = self._expert or Expert(view.rules, random.getrandbits(32))
        return self._expert

    def _budget(self, view: View) -> Budget:
        assert view.move_ms is not None
        assert view.bank_ms is not None
        planned = min(view.move_ms, self._most_ms)
        if is_open(view):
            planned += min(_LAST_DEAL_MOVES * planned, view.bank_ms / 3)
        # As the bank runs low, an overrun would be a fault, so the guard moves to half of the free time.
        allowed = view.move_ms / 2 + view.bank_ms / 2
        return Budget(planned * _WORK_PER_MS, min(2 * planned, allowed) / 1000)


def main(most_ms: float) -> None:
    for rules in (BASIC, CLASSIC):  # whatever is slow the first time happens before the clock runs
        Expert(rules).play(Game(rules, "").view(), Budget(1000))
    gc.disable()  # searches make no cycles, and a collection's pause could overrun a move
    clocked = Clocked(most_ms)
    run(clocked.play, clocked.challenge)
