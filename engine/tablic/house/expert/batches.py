"""The full build. In pairs it uses the kit's batch simulation: many more deals than `Playouts`, played worse.

A site's build has no time for it. It leaves this file out, so that its ratings stay valid.
"""

import gc
from collections.abc import Sequence
from contextlib import suppress
from random import Random, getrandbits

from tablic import BASIC, CLASSIC, DECK, Move, Round, View, run
from tablic.simulation import leads

from .budget import Budget, OutOfBudget
from .clock import Clocked
from .player import Expert, at_first_sight

_LEAST_WORK = 3000
_LEAST_BANK_MS = 500
"""A batch can't be cut short, and one that meets only new tables is slow."""
_WORK_A_LAP, _WORK_A_MOVE = 240, 0.25
_MOST_WORK_A_BATCH = 8000
_MOST_DEALS = 4000


class BatchingExpert(Expert):
    def _values(
        self, view: View, moves: Sequence[Move], needed: int, short: Sequence[bool]
    ) -> tuple[list[float], bool]:
        if batches_pay(view, self._tables.budget):
            return batch_values(view, moves, self._tables.budget, self._random), False
        return super()._values(view, moves, needed, short)


class _Clocked(Clocked):
    def _for(self, view: View) -> Expert:
        self._expert = self._expert or BatchingExpert(view.rules, getrandbits(32))
        return self._expert


def main(most_ms: float) -> None:
    """Plays under a referee, and prepares as `clock.main` does."""
    gc.disable()
    for rules in (BASIC, CLASSIC):
        view = View.of(Round(rules, DECK[::2] + DECK[1::2]))
        Expert(rules).play(view, Budget(1500))
        at_first_sight(view)
    clocked = _Clocked(most_ms)
    run(clocked.play, clocked.challenge)


def batches_pay(view: View, budget: Budget) -> bool:
    """They measure better only in pairs, and need time."""
    has_bank = view.bank_ms is None or view.bank_ms >= _LEAST_BANK_MS
    return view.seating.teams and has_bank and budget.left >= _LEAST_WORK


def batch_values(view: View, moves: Sequence[Move], budget: Budget, random: Random) -> list[float]:
    """Estimates the viewer's lead after each move."""
    steps = sum(view.hand_sizes) + view.seating.players
    overhead, work_a_deal = _WORK_A_LAP * steps / view.seating.players, _WORK_A_MOVE * steps * len(moves)
    totals, played = [0.0] * len(moves), 0
    with suppress(OutOfBudget):
        while not played or (budget.left >= _LEAST_WORK and played < _MOST_DEALS):
            deals = max(1, int((min(budget.left, _MOST_WORK_A_BATCH) - overhead) / work_a_deal))
            found = leads(view, moves, deals, random)
            totals = [total + deals * lead for total, lead in zip(totals, found, strict=True)]
            played += deals
            budget.spend(overhead + deals * work_a_deal)
    return [total / played for total in totals]
