"""Tables as rows of arrays, so that thousands of moves can be made at once."""

from collections.abc import Iterable, Sequence

import numpy as np

from tablic import Card, Move
from tablic.light_typing import TYPE_CHECKING, NamedTuple

from .history import CARD_WORTH, LAY_DOWN_STEP
from .small_tables import MAX_CARDS, Array, BestTakes, SmallTables
from .tables import Tables

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Floats = NDArray[np.float32]
    Ints = NDArray[np.intp]
else:
    Floats = Ints = np.ndarray

COUNT, POINTS, CARDS, SWEEPS = range(4)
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

    def only(self, some: Ints) -> "Moves":
        """Picks a move for each position, in order."""
        return Moves(
            np.arange(len(some)), self.sort[some], self.table[some], self.points[some], self.cards[some]
        )


class TableRows:
    """An *action* is a sort's best take, or with `sorts` added its lay-down."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.small = SmallTables(tables)
        self.sorts = tables.sorts
        self.points = np.array(tables.points, np.float32)
        self.facts = np.empty((1024, 4, self.sorts), np.uint8)
        self.sums = np.empty(1024, np.uint16)
        self._after = np.empty((1024, 2 * self.sorts), np.int64)
        """The key of the table after each action."""
        self._row: dict[int, int] = {}
        self._shifts = 4 * np.arange(self.sorts)[:, None]
        self._lay_down_appeals = -LAY_DOWN_STEP * np.arange(self.sorts, dtype=np.float32)[:, None]

    def __len__(self) -> int:
        return len(self._row)

    def key(self, cards: Iterable[Card]) -> int:
        return sum([1 << 4 * self.tables.sort[card] for card in cards])

    def rows(self, keys: list[int]) -> Ints:
        row = self._row
        if new := [key for key in dict.fromkeys(keys) if key not in row]:
            self.tables.budget.spend(50 + 0.8 * len(new))
            self._add(new)
        return np.fromiter(map(row.__getitem__, keys), np.intp, len(keys))

    def appeals(self, facts: Floats) -> Floats:
        """Gives `history.appeal` of each sort's best move, from facts that have the tables last."""
        return np.where(facts[CARDS] > 0, facts[POINTS] + CARD_WORTH * facts[CARDS], self._lay_down_appeals)

    def moves(self, tables: Ints, position: Ints, action: Ints) -> Moves:
        before, sort, takes = tables[position], action % self.sorts, (action < self.sorts).astype(np.float32)
        after = self.rows(self._after[before, action].tolist())
        points, cards = self.facts[before, POINTS, sort], self.facts[before, CARDS, sort]
        return Moves(position, sort, after, points * takes, cards * takes)

    def moves_on(self, tables: Sequence[Sequence[Card]], moves: Sequence[Move]) -> Moves:
        """Makes any moves, not only actions, each on its table. All count as made from position 0."""
        rules, keys, points = self.tables.rules, [], []
        for table, (card, take) in zip(tables, moves, strict=True):
            keys.append(self.key(table) + (-self.key(take) if take else self.key([card])))
            points.append(rules.points_of([card, *take]) + rules.sweep * (not keys[-1]) if take else 0)
        return Moves(
            np.zeros(len(moves), np.intp),
            np.array([self.tables.sort[move.card] for move in moves], np.intp),
            self.rows(keys),
            np.array(points, np.float32),
            np.array([len(move.take) + bool(move.take) for move in moves], np.float32),
        )

    def _add(self, new: list[int]) -> None:
        keys, first, end = np.array(new, np.int64), len(self), len(self) + len(new)
        counts = keys >> self._shifts & 0xF
        sizes, best = counts.sum(axis=0), self.small.best_takes(counts)
        for index in np.flatnonzero(sizes > MAX_CARDS).tolist():
            self._take_from_large_table(counts[:, index], best, index)
        if end > len(self.facts):
            self.facts, self.sums, self._after = (
                _enlarged(rows[:first], 4 * end) for rows in (self.facts, self.sums, self._after)
            )
        self._row.update(zip(new, range(first, end), strict=True))
        can, facts = best.cards > 0, self.facts[first:end].transpose(1, 2, 0)
        facts[COUNT] = counts
        facts[SWEEPS] = sweeps = can & (best.cards == sizes)
        facts[POINTS] = (best.points + self.points[:, None] + self.tables.rules.sweep * sweeps) * can
        facts[CARDS] = best.cards + can
        self.sums[first:end] = best.sums
        self._after[first:end, : self.sorts] = (keys - best.keys).T
        self._after[first:end, self.sorts :] = keys[:, None] + self.small.unit_keys[:-1]

    def _take_from_large_table(self, counts: Array, best: BestTakes, index: int) -> None:
        tables = self.tables
        table = sum([count * unit for count, unit in zip(counts.tolist(), tables.unit, strict=True)])
        packed = b"".join([take.to_bytes(self.sorts + 2, "little") for take in tables.best(table)])
        takes = np.frombuffer(packed, np.uint8).reshape(self.sorts, -1)
        best.keys[:, index] = takes[:, :-2] @ self.small.unit_keys[:-1]
        best.cards[:, index], best.points[:, index] = takes[:, -2], takes[:, -1]


def _enlarged(rows: Array, length: int) -> Array:
    larger = np.empty((length, *rows.shape[1:]), rows.dtype)
    larger[: len(rows)] = rows
    return larger
