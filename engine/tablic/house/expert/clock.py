"""Plays under a referee, and shares out the time."""

import gc
import random

from tablic import BASIC, CLASSIC, DECK, Move, Round, View, run

from .budget import WORK_PER_SECOND, Budget
from .player import Expert, at_first_sight, is_open

_LAST_DEAL_MOVES = 12
"""A move of an open last deal may take as long as this many, with the help of the bank."""
_RESERVE_MS = 100
"""This much of the bank is kept for overruns."""
_SHORTEST_SEARCH_MS = 3


class Clocked:
    def __init__(self, most_ms: float) -> None:
        self._most_ms = most_ms
        self._expert: Expert | None = None

    def play(self, view: View) -> Move:
        budget = self.budget(view)
        return self._for(view).play(view, budget) if budget else at_first_sight(view)

    def challenge(self, view: View) -> bool:
        budget = self.budget(view)
        return self._for(view).challenge(view, budget) if budget else True

    def _for(self, view: View) -> Expert:
        self._expert = self._expert or Expert(view.rules, random.getrandbits(32))
        return self._expert

    def budget(self, view: View) -> Budget | None:
        """None if even the shortest search might overrun the clock."""
        assert view.move_ms is not None
        assert view.bank_ms is not None
        spare = max(0, view.bank_ms - _RESERVE_MS) / 2
        safe = view.move_ms * (0.8 if view.bank_ms >= _RESERVE_MS / 2 else 0.4) + spare
        if safe < _SHORTEST_SEARCH_MS:
            return None
        planned = min(view.move_ms, self._most_ms) * (_LAST_DEAL_MOVES if is_open(view) else 1)
        planned = min(planned, view.move_ms + spare)
        return Budget(planned * WORK_PER_SECOND / 1000, min(3 * planned, safe) / 1000)


def main(most_ms: float) -> None:
    gc.disable()  # searches make no cycles, and a collection's pause could overrun a move
    for rules in (BASIC, CLASSIC):  # whatever is slow the first time happens before the clock runs
        view = View.of(Round(rules, DECK[::2] + DECK[1::2]))
        Expert(rules).play(view, Budget(1500))
        at_first_sight(view)
    clocked = Clocked(most_ms)
    run(clocked.play, clocked.challenge)
