"""Decides for one seat: lists the moves worth a look, and has them rated in the best way that fits."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf
from random import Random

from tablic import Move, Rules, View, best_move, is_short
from tablic.light_typing import NamedTuple
from tablic.options import replay_options

from .budget import Budget, OutOfBudget
from .history import Habits, appeal
from .last_deal import LastDeal
from .playouts import Playouts
from .tables import Tables

_MOST_CANDIDATES = 16
_CROWDED = 12
_SUSPICION = 0.15
"""In points. A short move is made for a reason, which lies in a hand that the challenger can't see."""


class Verdict(NamedTuple):
    best: Move
    lost: float
    """By the move that was asked about, in points of lead."""
    exact: bool


class Expert:
    """It remembers how its opponents play, so each seat of each game needs its own."""

    def __init__(self, rules: Rules, seed: int = 0, tables: Tables | None = None) -> None:
        self._tables = tables or Tables(rules)
        self._random = Random(seed)
        self._habits = Habits(self._tables)
        self._playouts = Playouts(self._tables)
        self._last_deal: LastDeal | None = None

    def play(self, view: View, budget: Budget) -> Move:
        return self.judge(view, budget).best

    def challenge(self, view: View, budget: Budget) -> bool:
        return self.gain_by_challenge(view, budget)[0] > 0

    def judge(self, view: View, budget: Budget, played: Move | None = None) -> Verdict:
        try:
            self._prepare(view, budget)
            moves = self._candidates(view, played)
            if len(moves) == 1:
                return Verdict(moves[0], 0, True)
            short = [view.rules.challenges and is_short(view.rules, move, view.table) for move in moves]
            needed = sum(move.card == played.card for move in moves) if played else 0
            values, exact = self._values(view, moves, needed, short)
        except OutOfBudget:
            return Verdict(_at_first_sight(view), 0, False)
        chance = 0.999 if exact else self._habits.challenge_chance
        for index, move in enumerate(moves):
            if short[index]:
                rated = zip(moves, values, short, strict=True)
                replay = max(value for full, value, is_so in rated if full.card == move.card and not is_so)
                values[index] -= chance * max(0, values[index] - replay)
        best = values.index(max(values))
        return Verdict(moves[best], values[best] - values[moves.index(played)] if played else 0, exact)

    def gain_by_challenge(self, view: View, budget: Budget) -> tuple[float, bool]:
        """In points of lead, and whether that is exact."""
        assert view.pending
        try:
            self._prepare(view, budget)
            replays = self._distinct(view, replay_options(view.rules, view.pending.card, view.table).moves)
            moves = [view.pending, *replays[: None if is_open(view) else 3]]
            values, exact = self._values(view, moves, len(moves), [False] * len(moves))
        except OutOfBudget:
            return 0, False
        return min(values[1:]) - values[0] + (0 if exact else _SUSPICION), exact

    def _prepare(self, view: View, budget: Budget) -> None:
        self._tables.forget_if_full()
        self._tables.budget = Budget(inf)
        self._habits.watch(view)
        self._tables.budget = budget
        if view.stock:
            self._last_deal = None
        if len(view.table) > _CROWDED and not is_open(view):
            raise OutOfBudget

    def _candidates(self, view: View, played: Move | None) -> list[Move]:
        """Those with the played card come first, and then the best at first sight."""
        moves = self._distinct(view, [*filter(None, [played]), *view.options])
        if len(moves) > _MOST_CANDIDATES and not is_open(view):
            # Each card keeps its best take, which is what a challenge would make of its other moves.
            kept = {*{move.card: move for move in reversed(moves)}.values(), played}
            kept.update(move for move in moves if not move.take)
            kept.update([move for move in moves if move not in kept][: max(0, _MOST_CANDIDATES - len(kept))])
            moves = [move for move in moves if move in kept]
        return sorted(moves, key=lambda move: move.card != played.card) if played else moves

    def _distinct(self, view: View, moves: Sequence[Move]) -> list[Move]:
        """One of each set of moves that differ only in suits that don't score, by falling appeal."""
        tables, table = self._tables, self._tables.heap(view.table)
        stands_for = {tables.sort[move.card]: move.card for move in reversed(moves)}
        found = {
            (tables.sort[move.card], tables.heap(move.take)): move
            for move in reversed(moves)
            if move.card == stands_for[tables.sort[move.card]]
        }
        return [found[key] for key in sorted(found, key=lambda key: -appeal(tables, table, *key))]

    def _values(
        self, view: View, moves: Sequence[Move], needed: int, short: Sequence[bool]
    ) -> tuple[list[float], bool]:
        tables, budget = self._tables, self._tables.budget
        if is_open(view):
            self._last_deal = self._last_deal or LastDeal(tables)
            tables.budget = budget.part(0.85)
            with suppress(OutOfBudget):
                return self._last_deal.values(view, moves, needed, short), not view.more_options
            budget.left *= 0.15
            tables.budget = budget
        return self._playouts.values(view, moves, needed, self._random), False


def is_open(view: View) -> bool:
    """Whether no card is hidden any more."""
    return view.seating.players == 2 and not view.stock


def _at_first_sight(view: View) -> Move:
    if len(view.table) > _CROWDED:
        return max(view.options, key=lambda move: (view.rules.points_of(move.take), len(move.take)))
    return best_move(view.rules, [view.replay] if view.replay else view.hand, view.table)
