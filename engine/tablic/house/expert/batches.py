"""The full build. Where pairs have no network, it uses the kit's batch simulation.

That plays many more deals than `Playouts`, but worse. A site's build has no time for it, and leaves this file
out.
"""

from collections.abc import Sequence
from contextlib import suppress
from random import Random

from tablic import Move, View
from tablic.simulation import leads

from . import clock
from .budget import Budget, OutOfBudget
from .player import Expert

_MIN_WORK = 3000
_MIN_BANK_MS = 500
"""A batch can't be cut short, and one that meets only new tables is slow."""
_WORK_PER_LAP, _WORK_PER_MOVE = 240, 0.25
_MAX_WORK_PER_BATCH = 8000
_MAX_DEALS = 4000


class BatchingExpert(Expert):
    def _played_out(self, view: View, moves: Sequence[Move], needed: int) -> list[float]:
        if batches_pay(view, self._tables.budget):
            return batch_values(view, moves, self._tables.budget, self._random)
        return super()._played_out(view, moves, needed)


def main(most_ms: float) -> None:
    clock.main(most_ms, BatchingExpert)


def batches_pay(view: View, budget: Budget) -> bool:
    """Says whether to use batches. They play better only in pairs, and only with enough time."""
    has_bank = view.bank_ms is None or view.bank_ms >= _MIN_BANK_MS
    return view.seating.teams and has_bank and budget.left >= _MIN_WORK


def batch_values(view: View, moves: Sequence[Move], budget: Budget, random: Random) -> list[float]:
    """Estimates the viewer's lead after each move."""
    steps = sum(view.hand_sizes) + view.seating.players
    overhead, work_a_deal = _WORK_PER_LAP * steps / view.seating.players, _WORK_PER_MOVE * steps * len(moves)
    totals, played = [0.0] * len(moves), 0
    with suppress(OutOfBudget):
        while not played or (budget.left >= _MIN_WORK and played < _MAX_DEALS):
            deals = max(1, int((min(budget.left, _MAX_WORK_PER_BATCH) - overhead) / work_a_deal))
            found = leads(view, moves, deals, random)
            totals = [total + deals * lead for total, lead in zip(totals, found, strict=True)]
            played += deals
            budget.spend(overhead + deals * work_a_deal)
    return [total / played for total in totals]
