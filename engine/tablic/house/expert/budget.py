"""How much a decision may compute."""

from math import inf
from time import process_time

WORK_PER_SECOND = 400_000
"""A little less than the machine of the published figures gets done."""


class OutOfBudget(Exception):
    """The work is used up, or the table is too crowded to search."""


class Budget:
    """Counts work instead of time, so that a search gives the same result when it is run again.

    The CPU clock is only a guard: on a slow machine it ends the search before the work is done.
    """

    def __init__(self, work: float, seconds: float = inf) -> None:
        self.left = work
        self._deadline = process_time() + seconds
        self._next_look = work

    def spend(self, work: float) -> None:
        self.left -= work
        if self.left < self._next_look:
            self._next_look = max(0, self.left - 100)
            if self.left < 0 or process_time() > self._deadline:
                raise OutOfBudget

    def affordable(self) -> float:
        """The work that should fit, for a step that is wasted unless it ends."""
        return max(0, min(self.left, (self._deadline - process_time()) * WORK_PER_SECOND))

    def part(self, share: float, most: float = inf) -> "Budget":
        return Budget(min(self.left * share, most), (self._deadline - process_time()) * share)
