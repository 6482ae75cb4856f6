"""Finds the best takes of many small tables at once, by trying every subset of their cards.

It serves the rule sets that have networks. There, the values that some cards can add up to fit in the bits of
a 16-bit number, and a table fits in a *key*: a 64-bit number with four bits for each sort's count.
"""

from functools import cache

import numpy as np

from tablic.light_typing import TYPE_CHECKING, Any, NamedTuple

from .tables import Tables

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array = NDArray[Any]
else:
    Array = np.ndarray

MAX_CARDS = 7
_CARDS_SHIFT, _POINTS_SHIFT = MAX_CARDS, MAX_CARDS + 4
"""A subset's worth holds its points, its number of cards and its own bits, so the largest is the best."""


class BestTakes(NamedTuple):
    """The first three have a row for each sort, and a column for each table."""

    keys: Array
    points: Array
    cards: Array
    sums: Array
    """For each table, a bit for each value that some of its cards add up to."""


class SmallTables:
    def __init__(self, tables: Tables) -> None:
        # The last entry of each stands for an empty place on the table.
        self.unit_keys = np.array([*(1 << 4 * sort for sort in range(tables.sorts)), 0], np.int64)
        self.low_bits = np.array([*(1 << min(values) for values in tables.values), 0], np.uint16)
        self.high_bits = np.array([*(1 << max(values) for values in tables.values), 0], np.uint16)
        self.value_bits = (self.low_bits | self.high_bits)[:-1]
        worths = [points << _POINTS_SHIFT | 1 << _CARDS_SHIFT for points in tables.points]
        self._worths = np.array([*worths, 0], np.uint16)

    def best_takes(self, counts: Array) -> BestTakes:
        """`counts` has a row for each sort. Only a table's first `MAX_CARDS` cards are looked at."""
        ends, count = counts.cumsum(axis=0), counts.shape[1]
        width = min(int(ends[-1].max()), MAX_CARDS)
        cards = (ends <= np.arange(width)[:, None, None]).sum(axis=1)
        low, high, units = self.low_bits[cards], self.high_bits[cards], self.unit_keys[cards]
        worths = self._worths[cards] | (1 << np.arange(width, dtype=np.uint16))[:, None]

        sums, worth = np.zeros((2, 1 << width, count), np.uint16)
        keys = np.zeros((1 << width, count), np.int64)
        sums[0] = 1
        for place in range(width):
            without, with_it = slice(1 << place), slice(1 << place, 2 << place)
            np.bitwise_or(sums[without] * low[place], sums[without] * high[place], out=sums[with_it])
            np.add(worth[without], worths[place], out=worth[with_it])
            np.add(keys[without], units[place], out=keys[with_it])
        sums[0] = 0

        taken_by = sums.copy()
        for subsets, groups, rests in _splits(width):
            taken_by[subsets] |= np.bitwise_or.reduce(sums[groups] & taken_by[rests], axis=0)
        best = (((taken_by[:, None] & self.value_bits[:, None]) > 0) * worth[:, None]).max(axis=0)
        return BestTakes(
            keys[best & (1 << MAX_CARDS) - 1, np.arange(count)],
            best >> _POINTS_SHIFT,
            best >> _CARDS_SHIFT & 0xF,
            np.bitwise_or.reduce(sums, axis=0),
        )


@cache
def _splits(width: int) -> list[tuple[Array, Array, Array]]:
    """Lists the subsets by size, each with every way to split off a group that holds its last card."""
    subsets, splits = np.arange(1 << width), []
    bits = subsets[:, None] & 1 << np.arange(width)
    held = bits > 0
    for size in range(2, width + 1):
        fits = held.sum(axis=1) == size
        members = bits[fits][held[fits]].reshape(-1, size)
        rests = held[1 : 1 << size - 1, :size] @ members.T
        splits.append((subsets[fits], subsets[fits] - rests, rests))
    return splits
