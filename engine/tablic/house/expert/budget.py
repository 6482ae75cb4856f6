"""How much a decision may compute."""

from math import inf
from time import process_time


class OutOfBudget(Exception):
    """The work is used up, or the table is too crowded to search."""


class Budget:
    """Counts work, in units of about a microsecond, so that a search gives the same result on any machine.

    The CPU clock is only a guard: on a slow machine it ends the search before the work is done.
    """

    def __init__(self, work: float, seconds: float = inf) -> None:
        self.left = work
        self._deadline = process_time() + seconds
        self._next_look = work

    def spend(self, work: float) -> None:
        self.left -= work
        if self.left < self._next_look:
            self._next_look = max(0, self.left - 200)
            if self.left < 0 or process_time() > self._deadline:
                raise OutOfBudget

    def affordable(self) -> float:
        """The work that is sure to fit, for a step that is wasted unless it ends."""
        return min(self.left, (self._deadline - process_time()) * 800_000)

    def part(self, share: float) -> "Budget":
        return Budget(self.left * share, (self._deadline - process_time()) * share)
