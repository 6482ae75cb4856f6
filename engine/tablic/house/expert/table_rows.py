"""Tables as rows of arrays, so that thousands of moves can be made at once."""

from collections.abc import Sequence

import numpy as np

from tablic import Card, Move
from tablic.light_typing import TYPE_CHECKING, NamedTuple

from .history import CARD_WORTH, LAY_DOWN_STEP
from .tables import Heap, Tables

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Floats = NDArray[np.float32]
    Ints = NDArray[np.intp]
else:
    Floats = Ints = np.ndarray

COUNT, POINTS, CARDS, SWEEPS, APPEAL = range(5)
"""What a row holds for each sort: how many lie on the table, and the rest about its best take."""


class Moves(NamedTuple):
    """An entry for each move."""

    position: Ints
    sort: Ints
    table: Ints
    """The row of the table after it."""
    points: Floats
    cards: Floats
    """Both are 0 for a lay-down."""


class TableRows:
    """An *action* is a sort's best take, or with `sorts` added its lay-down."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.sorts = tables.sorts
        self.points = np.array(tables.points, np.float32)
        self.lay_down_appeal = -LAY_DOWN_STEP * np.arange(self.sorts, dtype=np.float32)
        self.facts = np.empty((1024, 5, self.sorts), np.float32)
        self._after = np.empty((1024, 2 * self.sorts), np.intp)
        self._row: dict[Heap, int] = {}
        self._known: list[tuple[Heap, list[Heap]]] = []

    def __len__(self) -> int:
        return len(self._known)

    def rows(self, heaps: list[Heap]) -> Ints:
        best, row = self.tables.best, self._row
        new = [(heap, best(heap)) for heap in dict.fromkeys(heaps) if heap not in row]
        if new:
            self.tables.budget.spend(25 + 3 * len(new))
            self._add(new)
        return np.array([row[heap] for heap in heaps], np.intp)

    def moves(self, tables: Ints, position: Ints, action: Ints) -> Moves:
        sorts, unit, before = self.sorts, self.tables.unit, tables[position]
        after = self._after[before, action]
        unknown = np.flatnonzero(after < 0)
        if len(unknown):
            heaps = []
            for row, each in zip(before[unknown].tolist(), action[unknown].tolist(), strict=True):
                heap, best = self._known[row]
                heaps.append(heap - best[each] if each < sorts else heap + unit[each - sorts])
            after[unknown] = self.rows(heaps)
            self._after[before[unknown], action[unknown]] = after[unknown]
        sort, takes = action % sorts, action < sorts
        points, cards = self.facts[before, POINTS, sort], self.facts[before, CARDS, sort]
        return Moves(position, sort, after, points * takes, cards * takes)

    def moves_on(self, table: Sequence[Card], moves: Sequence[Move]) -> Moves:
        """Any moves, not only actions, all from one position."""
        tables, rules = self.tables, self.tables.rules
        before, heaps, points = tables.heap(table), [], []
        for card, take in moves:
            heaps.append(before - tables.heap(take) if take else before + tables.heap([card]))
            points.append(rules.points_of([card, *take]) + rules.sweep * (not heaps[-1]) if take else 0)
        return Moves(
            np.zeros(len(moves), np.intp),
            np.array([tables.sort[move.card] for move in moves]),
            self.rows(heaps),
            np.array(points, np.float32),
            np.array([len(move.take) + bool(move.take) for move in moves], np.float32),
        )

    def _add(self, new: list[tuple[Heap, list[Heap]]]) -> None:
        first, end, sorts = len(self._known), len(self._known) + len(new), self.sorts
        if end > len(self.facts):
            self.facts = np.concatenate([self.facts[:first], np.empty((3 * end, 5, sorts), np.float32)])
            self._after = np.concatenate([self._after[:first], np.empty((3 * end, 2 * sorts), np.intp)])
        self._row.update((heap, row) for row, (heap, _) in enumerate(new, first))
        self._known += new
        shift = self.tables.cards_shift
        packed = b"".join([heap.to_bytes(sorts + 2, "little") for heap, _ in new])
        table = np.frombuffer(packed, np.uint8).reshape(len(new), -1)
        takes = np.array([take >> shift for _, best in new for take in best]).reshape(len(new), -1)
        taken, facts = takes & 0xFF, self.facts[first:end]
        can = taken > 0
        facts[:, COUNT] = table[:, :sorts]
        facts[:, SWEEPS] = can & (taken == table[:, sorts, None])
        facts[:, POINTS] = ((takes >> 8) + self.points + self.tables.rules.sweep * facts[:, SWEEPS]) * can
        facts[:, CARDS] = taken + can
        facts[:, APPEAL] = np.where(
            can, facts[:, POINTS] + CARD_WORTH * facts[:, CARDS], self.lay_down_appeal
        )
        self._after[first:end] = -1
