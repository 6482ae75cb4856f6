"""Decides for one seat: lists the moves worth a look, and has them rated in the best way that fits."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf
from random import Random

from tablic import Card, Move, Rules, Seating, View, best_move, is_short
from tablic.capture import SMALL_TABLE
from tablic.light_typing import NamedTuple
from tablic.options import replay_options

from .budget import Budget, OutOfBudget
from .history import Habits, appeal
from .judgement import trained_judgement
from .last_deal import LastDeal
from .lookahead import Lookahead
from .playouts import Playouts
from .tables import Tables

_MAX_CANDIDATES = 16
_MAX_REPLAYS = 3
_MAX_TABLES = 15_000
_ORDERING = 1500
"""The work for the estimates that put the moves of the last deal in order."""
_CROWDED = 12
_UNSOLVED = 1_000_000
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
        self._seating: Seating | None = None
        self._lookahead: Lookahead | None = None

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
            if is_open(view) and not played:
                return self._solve(view, moves, short)
            needed = sum(move.card == played.card for move in moves) if played else 0
            values, exact = self._values(view, moves, needed, short)
        except OutOfBudget:
            return Verdict(at_first_sight(view), 0, False)
        values = _after_challenges(moves, values, short, None if exact else self._habits)
        top = max(values)
        best = [move for move, value in zip(moves, values, strict=True) if value == top]
        if played:
            return Verdict(played if played in best else best[0], top - values[moves.index(played)], exact)
        return Verdict(best[0], 0, exact)

    def gain_by_challenge(self, view: View, budget: Budget) -> tuple[float, bool]:
        """In points of lead, and whether that is exact."""
        assert view.pending
        try:
            self._prepare(view, budget)
            replays = self._distinct(view, replay_options(view.rules, view.pending.card, view.table).moves)
            moves = [view.pending, *replays[: None if is_open(view) else _MAX_REPLAYS]]
            values, exact = self._values(view, moves, len(moves), [False] * len(moves))
        except OutOfBudget:
            return 0, False
        return min(values[1:]) - values[0] + (0 if exact else _SUSPICION), exact

    def _prepare(self, view: View, budget: Budget) -> None:
        if view.seating != self._seating:
            judgement = trained_judgement(view.rules, view.seating, self._tables.sorts)
            self._seating = view.seating
            self._lookahead = Lookahead(self._tables, judgement) if judgement else None
        # Forgetting takes time too, so a short clock remembers less.
        most = min(max(1500, budget.left / 2), _MAX_TABLES)
        if not is_open(view):
            self._tables.forget_beyond(most)
            if self._lookahead:
                self._lookahead.forget_beyond(_MAX_TABLES)
            self._last_deal = None
        self._tables.budget = budget
        with self._tables.in_any_case():
            self._habits.watch(view)
        if len(view.table) > _CROWDED and not is_open(view):
            raise OutOfBudget

    def _candidates(self, view: View, played: Move | None) -> list[Move]:
        """Those with the played card come first, and then the best at first sight."""
        moves = self._distinct(view, [*filter(None, [played]), *view.options])
        if len(moves) > _MAX_CANDIDATES and not is_open(view):
            # Each card keeps its best take, which is what a challenge would make of its other moves.
            kept = {*{move.card: move for move in reversed(moves)}.values(), played}
            kept.update(move for move in moves if not move.take)
            kept.update([move for move in moves if move not in kept][: max(0, _MAX_CANDIDATES - len(kept))])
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
        tables = self._tables
        if is_open(view):
            self._last_deal = self._last_deal or LastDeal(tables)
            with suppress(OutOfBudget), tables.on_budget(tables.budget.part(0.85)):
                return list(self._last_deal.values(view, moves, needed, short)), not view.more_options
        return self._estimates(view, moves, needed), False

    def _estimates(self, view: View, moves: Sequence[Move], needed: int) -> list[float]:
        if len(view.table) > _CROWDED:
            raise OutOfBudget
        if self._lookahead and view.hand and not (view.pending and view.seating.teams):
            return self._lookahead.values(view, moves, needed, grabbing=self._habits.grabbing)
        return self._played_out(view, moves, needed)

    def _played_out(self, view: View, moves: Sequence[Move], needed: int) -> list[float]:
        return self._playouts.values(view, moves, needed, self._random)

    def _solve(self, view: View, moves: list[Move], short: list[bool]) -> Verdict:
        """Solves the moves of an open last deal, those that look best first, for as long as the work lasts.

        So of moves that are equal against perfect play, it picks the best against likely replies.
        """
        tables, order = self._tables, list(range(len(moves)))
        if len(view.hand) > 2 and len(view.table) <= _CROWDED:
            with tables.on_budget(tables.budget.part(0.15, _ORDERING)):
                estimates = self._estimates(view, moves, 0)
            estimates = _after_challenges(moves, estimates, short, self._habits)
            order.sort(key=lambda index: -estimates[index])
        # Only the favourite is worth solving of the short moves, since each can be turned into a full one.
        order = [index for index in order if not short[index] or index == order[0]]
        moves, short = [moves[index] for index in order], [short[index] for index in order]
        self._last_deal = self._last_deal or LastDeal(tables)
        values: list[float] = []
        with suppress(OutOfBudget):
            for value in self._last_deal.values(view, moves, 0, short):
                values.append(value)
        solved = len(values)
        if all(short[:solved]):
            return Verdict(moves[0], 0, False)
        values = _after_challenges(moves, values + [-_UNSOLVED] * (len(moves) - solved), short, None)
        return Verdict(moves[values.index(max(values))], 0, solved == len(moves) and not view.more_options)


def _after_challenges(
    moves: Sequence[Move], values: list[float], short: Sequence[bool], habits: Habits | None
) -> list[float]:
    """A short move that would gain may be turned into the same card's best full take.

    Without `habits` the opponent plays perfectly, and so always does that.
    """
    chance, risk = (habits.challenge_chance, habits.short_move_risk) if habits else (1, 0)
    replay: dict[Card, float] = {}
    for move, value, is_so in zip(moves, values, short, strict=True):
        if not is_so:
            replay[move.card] = max(value, replay.get(move.card, -inf))
    return [
        value - chance * max(0, value - replay[move.card]) - risk * is_so
        for move, value, is_so in zip(moves, values, short, strict=True)
    ]


def is_open(view: View) -> bool:
    """Whether no card is hidden any more."""
    return view.seating.players == 2 and not view.stock


def at_first_sight(view: View) -> Move:
    """For when there is no time, or the table is too crowded."""
    if len(view.table) > SMALL_TABLE:
        return max(view.options, key=lambda move: (view.rules.points_of(move.take), len(move.take)))
    return best_move(view.rules, [view.replay] if view.replay else view.hand, view.table)
