"""Rates moves by a tree of likely replies and own answers, with a network at its leaves.

A node is what the viewer would know, never a guessed deal, so no line relies on seeing the hidden hand.
In pairs three moves come before the next own one, so the tree ends at the first.
"""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from tablic import Move, View

from .budget import OutOfBudget
from .judgement import Judgement, reply_chances
from .observer import Observer
from .positions import Positions
from .table_rows import Floats, Ints, TableRows
from .tables import Tables

_RARE_REPLY = 0.012
_DOUBT = 0.3
"""In points. A move that trails the best by this much gets 1/e of its attention."""
_OWN_SAY = 0.3
"""The share of a searched node's value that stays the network's own."""
_NOT_WORTH_A_LOOK = 0.004
_MAX_BATCH = 64
"""Nodes that are searched at once. It bounds the memory that their leaves need."""
_WORK_PER_BATCH, _WORK_PER_CARD = 300, 45.0
"""What searching costs: for a batch of nodes, and at first guess for each card in a node's hand."""


class Level:
    """The nodes after as many of the viewer's moves. A *choice* is a run of them, among which it picks."""

    def __init__(
        self,
        nodes: Positions,
        won: Floats,
        judged: tuple[Floats, Floats],
        choice: Ints,
        parent: Ints,
        chance: Floats,
        lost: Floats,
    ) -> None:
        self.nodes, self.won, self.choice = nodes, won, choice
        self.leads, self.replies = judged
        self.searched = np.zeros(len(nodes), bool)
        self.parent, self.chance, self.lost = parent, chance, lost
        """For each choice: the node above, and the chance and the points of the reply that led here."""
        self.values = self.best = self.leads

    def extend(self, more: "Level") -> None:
        self.nodes += more.nodes
        more.choice += len(self.parent)
        for name in ("won", "leads", "replies", "choice", "searched", "parent", "chance", "lost"):
            setattr(self, name, np.concatenate([getattr(self, name), getattr(more, name)]))

    def back_up(self, below: "Level | None") -> None:
        leads = self.leads
        if below:
            expected = np.bincount(below.parent, below.chance * (below.best - below.lost), len(leads))
            leads = leads + (1 - _OWN_SAY) * (expected - leads) * self.searched
        self.values = self.won + leads
        self.best = np.maximum.reduceat(
            self.values, np.searchsorted(self.choice, np.arange(len(self.parent)))
        )


class Lookahead:
    def __init__(self, tables: Tables, judgement: Judgement) -> None:
        self._judgement = judgement
        self._start_afresh(tables)

    def values(self, view: View, moves: Sequence[Move], needed: int, *, grabbing: bool) -> list[float]:
        """The viewer's lead in the points still to win, if each move stands. No `needed` one is skipped."""
        with self._rows.tables.in_any_case():
            top = self._top(view, moves, grabbing)
        levels = [top]
        top.back_up(None)
        if view.seating.players == 2:
            with suppress(OutOfBudget):
                self._grow(levels, len(view.hand) - 1, 0 if view.pending else needed)
        _back_up(levels)
        values: list[float] = (top.best - top.lost if view.pending else top.values).tolist()
        return values

    def forget_beyond(self, most: float) -> None:
        if len(self._rows) > most:
            self._start_afresh(self._rows.tables)

    def _start_afresh(self, tables: Tables) -> None:
        self._rows = TableRows(tables)
        self._observer = Observer(self._rows, self._judgement.readers)

    def _top(self, view: View, moves: Sequence[Move], grabbing: bool) -> Level:
        """The viewer's moves or, when it is asked to challenge, its answers to each of the opponent's."""
        self._rows.tables.budget.spend(300)
        made = self._rows.moves_on([view.table] * len(moves), moves)
        root = self._observer.position(view, grabbing=grabbing)
        certain = np.ones(len(moves), np.float32)
        if view.pending:
            return self._answers(root.after_theirs(made), made.position, certain, made.points)
        nodes = root.after_mine(made)
        judged = self._judgement.leads_and_replies(nodes)
        return Level(
            nodes, made.points, judged, made.position, made.position[:1], certain[:1], 0 * certain[:1]
        )

    def _grow(self, levels: list[Level], deepest: int, needed: int) -> None:
        """Searches the nodes that matter most to the choice, in batches that grow with the tree."""
        budget, searched = self._rows.tables.budget, 0
        start, cost = budget.left, _WORK_PER_CARD * deepest
        while deepest and (room := int((budget.affordable() - _WORK_PER_BATCH) / cost)) > 0:
            urgencies = _urgencies(levels[:deepest], needed)
            every = np.concatenate(urgencies)
            count = min(room, max(4, searched), _MAX_BATCH, int((every > _NOT_WORTH_A_LOOK).sum()))
            if not count:
                return
            least = np.sort(every)[-count]
            for depth, urgency in enumerate(urgencies):
                if len(picked := np.flatnonzero(urgency >= least)[:count]):
                    self._search(levels, depth, picked)
                    searched += len(picked)
            _back_up(levels)
            cost = max(_WORK_PER_CARD, (start - budget.left) / searched)

    def _search(self, levels: list[Level], depth: int, picked: Ints) -> None:
        self._rows.tables.budget.spend(_WORK_PER_BATCH + 15 * len(picked))
        nodes = levels[depth].nodes[picked]
        chances = reply_chances(nodes, levels[depth].replies[picked])
        chances[chances < _RARE_REPLY] = 0
        chances /= chances.sum(axis=1, keepdims=True)
        position, action = np.nonzero(chances)
        replies = self._rows.moves(nodes.table, position, action)
        more = self._answers(
            nodes.after_theirs(replies), picked[position], chances[position, action], replies.points
        )
        levels[depth].searched[picked] = True
        if depth + 1 < len(levels):
            levels[depth + 1].extend(more)
        else:
            levels.append(more)

    def _answers(self, choices: Positions, parent: Ints, chance: Floats, lost: Floats) -> Level:
        moves = self._rows.moves(choices.table, *choices.my_actions())
        self._rows.tables.budget.spend(2.5 * len(moves.position))
        nodes = choices.after_mine(moves)
        judged = self._judgement.leads_and_replies(nodes)
        return Level(nodes, moves.points, judged, moves.position, parent, chance, lost)


def _back_up(levels: list[Level]) -> None:
    below = None
    for level in reversed(levels):
        level.back_up(below)
        below = level


def _urgencies(levels: list[Level], needed: int) -> list[Floats]:
    """For each node not yet searched, how likely it is to come about, and to change the choice."""
    urgencies, attention = [], levels[0].chance
    for depth, level in enumerate(levels):
        nearness = np.exp((level.values - level.best[level.choice]) / _DOUBT)
        if depth:
            attention = (attention[level.parent] * level.chance)[level.choice] * nearness
        else:
            nearness[:needed] = 1
            # The best move needs no more care than its nearest rival.
            attention = np.minimum(np.sqrt(nearness), np.sqrt(np.sort(nearness)[-2:][0]))
        urgencies.append(attention * ~level.searched)
    return urgencies
