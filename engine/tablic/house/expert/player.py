"""Decides for one seat: lists the moves worth a look, and has them rated in the best way that fits."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf
from random import Random

from tablic import Card, Move, Rules, View, best_move, is_short
from tablic.capture import SMALL_TABLE
from tablic.light_typing import NamedTuple
from tablic.options import replay_options

from .budget import Budget, OutOfBudget
from .history import Habits, appeal
from .last_deal import LastDeal
from .lookahead import Lookahead
from .network import trained_judgement
from .playouts import Playouts
from .tables import Tables

_MAX_CANDIDATES = 16
_MAX_REPLAYS = 3
_MAX_TABLES = 15_000
_TIE_BREAK = 4000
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
        judgement = trained_judgement(rules, self._tables.sorts)
        self._lookahead = Lookahead(self._tables, judgement) if judgement else None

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
            return Verdict(at_first_sight(view), 0, False)
        values = _after_challenges(moves, values, short, 1 if exact else self._habits.challenge_chance)
        top = max(values)
        best = [move for move, value in zip(moves, values, strict=True) if value == top]
        if played:
            return Verdict(played if played in best else best[0], top - values[moves.index(played)], exact)
        return Verdict(self._most_testing(view, best) if exact else best[0], 0, exact)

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
        # Forgetting takes time too, so a short clock remembers less.
        most = min(max(1500, budget.left / 2), _MAX_TABLES)
        if not is_open(view):
            self._tables.forget_beyond(most)
            if self._lookahead:
                self._lookahead.forget_beyond(most)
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
                return self._last_deal.values(view, moves, needed, short), not view.more_options
            if len(view.table) > _CROWDED:
                raise OutOfBudget
        if self._lookahead and view.seating.players == 2 and view.hand:
            return self._lookahead.values(view, moves, needed, grabbing=self._habits.grabbing), False
        return self._playouts.values(view, moves, needed, self._random), False

    def _most_testing(self, view: View, moves: list[Move]) -> Move:
        """Of moves that are equal against perfect play, the best against the replies that are likely."""
        if len(moves) == 1 or not self._lookahead or len(view.hand) < 3 or len(view.table) > _CROWDED:
            return moves[0]
        with self._tables.on_budget(self._tables.budget.part(0.15, _TIE_BREAK)):
            values = self._lookahead.values(view, moves, 0, grabbing=self._habits.grabbing)
        return moves[values.index(max(values))]


def _after_challenges(
    moves: Sequence[Move], values: list[float], short: Sequence[bool], chance: float
) -> list[float]:
    """A short move that would gain is, by that chance, turned into the same card's best full take."""
    replay: dict[Card, float] = {}
    for move, value, is_so in zip(moves, values, short, strict=True):
        if not is_so:
            replay[move.card] = max(value, replay.get(move.card, -inf))
    return [
        value - chance * max(0, value - replay[move.card]) for move, value in zip(moves, values, strict=True)
    ]


def is_open(view: View) -> bool:
    """Whether no card is hidden any more."""
    return view.seating.players == 2 and not view.stock


def at_first_sight(view: View) -> Move:
    """For when there is no time, or the table is too crowded."""
    if len(view.table) > SMALL_TABLE:
        return max(view.options, key=lambda move: (view.rules.points_of(move.take), len(move.take)))
    return best_move(view.rules, [view.replay] if view.replay else view.hand, view.table)
