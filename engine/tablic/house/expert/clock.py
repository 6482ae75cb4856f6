"""Plays under a referee, and shares out the time."""

import gc
import random

from tablic import BASIC, CLASSIC, DECK, Move, Round, Seating, View, run

from .budget import WORK_PER_SECOND, Budget
from .player import Expert, at_first_sight, is_open

_LAST_DEAL_MOVES = 50
"""A move of an open last deal may take as long as this many, with the help of the bank.

Few need it all, and what the first move solves makes the later ones quick.
"""
_RESERVE_MS = 100
"""This much of the bank is kept for overruns."""
_MIN_SEARCH_MS = 3


class Clocked:
    """Gives an expert a budget for each decision, from what is left on the clock."""

    def __init__(self, max_ms: float, expert_class: type[Expert] = Expert) -> None:
        self._max_ms = max_ms
        self._expert_class = expert_class
        self._expert: Expert | None = None

    def play(self, view: View) -> Move:
        budget = self.budget(view)
        return self._for(view).play(view, budget) if budget else at_first_sight(view)

    def challenge(self, view: View) -> bool:
        budget = self.budget(view)
        return self._for(view).challenge(view, budget) if budget else True

    def _for(self, view: View) -> Expert:
        self._expert = self._expert or self._expert_class(view.rules, random.getrandbits(32))
        return self._expert

    def budget(self, view: View) -> Budget | None:
        """Returns the budget for a decision, or None if even the shortest search might overrun the clock."""
        assert view.move_ms is not None
        assert view.bank_ms is not None
        spare = max(0, view.bank_ms - _RESERVE_MS) / 2
        safe = view.move_ms * (0.8 if view.bank_ms >= _RESERVE_MS / 2 else 0.4) + spare
        if safe < _MIN_SEARCH_MS:
            return None
        planned = min(view.move_ms, self._max_ms) * (_LAST_DEAL_MOVES if is_open(view) else 1)
        planned = min(planned, view.move_ms + spare)
        return Budget(planned * WORK_PER_SECOND / 1000, min(3 * planned, safe) / 1000)


def main(most_ms: float, expert_class: type[Expert] = Expert) -> None:
    """Warms up, and then answers the referee's requests."""
    gc.disable()  # searches make no cycles, and a collection's pause could overrun a move
    for rules in (BASIC, CLASSIC):  # whatever is slow the first time happens before the clock runs
        for seating in (Seating(4, teams=True), Seating(2)):
            view = View.of(Round(rules, DECK[::2] + DECK[1::2], seating))
            Expert(rules).play(view, Budget(1500))
        at_first_sight(view)
    clocked = Clocked(most_ms, expert_class)
    run(clocked.play, clocked.challenge)
