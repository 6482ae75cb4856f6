"""What each rank takes from thousands of tables at once.

A set of cards is a 64-bit integer with four bits for each rank, its dearest suit lowest. Its *counts*
have each rank's number of cards in those four bits. Takes depend on the counts alone, and are remembered.
"""

import functools

import numpy as np

from tablic.deck import DECK, FACES, RANKS
from tablic.light_typing import TYPE_CHECKING
from tablic.rules import Rules

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Ints = NDArray[np.int64]
else:
    Ints = np.ndarray

ONES = int("1" * len(RANKS), 16)
_FIVES, _THREES, _GUARDS = 5 * ONES, 3 * ONES, 8 * ONES
_MAX_GROUPS = 3000
"""Only odd rule sets have more. Their groups of most cards are then not seen."""
_MAX_TABLES = 100_000
_AT_A_TIME = 500
_POINT = 64


def counts_of(cards: Ints) -> Ints:
    pairs = cards - (cards >> 1 & _FIVES)
    counts: Ints = (pairs & _THREES) + (pairs >> 2 & _THREES)
    return counts


def ranks_in(counts: Ints) -> Ints:
    """Gives the lowest of the four bits of each rank that is there."""
    ranks: Ints = (counts + 7 * ONES & _GUARDS) >> 3
    return ranks


def dearest(cards: Ints, counts: Ints) -> Ints:
    """Picks so many cards of each rank."""
    picked = np.zeros_like(cards)
    for suit in range(4):
        found = cards >> suit & ranks_in(counts)
        picked |= found << suit
        counts = counts - found
    return picked


class Takes:
    def __init__(self, rules: Rules) -> None:
        self.deck = sorted(DECK, key=lambda card: (card.number // 4, -rules.points[card]))
        """The card of each bit."""
        self.place = {card: place for place, card in enumerate(self.deck)}
        self.points = np.array([rules.points[card] for card in self.deck], np.int16)
        self._planes = [
            (power, sum(1 << self.place[card] for card in DECK if rules.points[card] >> power & 1))
            for power in range(max(rules.points.values()).bit_length())
        ]
        by_rank = [rules.faces == "rank" and rank in FACES for rank in RANKS]
        values = [() if alone else rules.values[rank] for rank, alone in zip(RANKS, by_rank, strict=True)]
        self.riders = sum(15 << 4 * rank for rank, own in enumerate(values) if 0 in own)
        """Cards that may count 0, and so go along with any group."""
        self._members = sum(15 << 4 * rank for rank, own in enumerate(values) if any(own))
        self._alike = np.array(
            [self.riders if 0 in own else 0 if own else 15 << 4 * rank for rank, own in enumerate(values)]
        )
        self._values = np.array([(own[0], own[-1]) if own else (0, 0) for own in values]).T
        worth = [_POINT * self.points[4 * rank : 4 * rank + 4].mean() + 1 for rank in range(len(RANKS))]
        self._group_value, self._group_worth, self._group = _groups(values, list(map(int, worth)))
        self._forget()

    def points_of(self, cards: Ints) -> "NDArray[np.int16]":
        points = np.zeros(cards.shape, np.int16)
        for power, plane in self._planes:
            points += np.bitwise_count(cards & plane).astype(np.int16) << power
        return points

    def rows(self, tables: Ints) -> Ints:
        """Finds where each table's entries start in `reach` and `counts`, which have one for each rank."""
        keys = counts_of(tables & self._members)
        at = self._keys.searchsorted(keys)
        is_new = self._keys[at] != keys
        if is_new.any():
            if len(self._keys) > _MAX_TABLES:
                self._forget()
                is_new[:] = True
            self._learn(
                np.unique(keys[is_new], return_counts=True)[0]
            )  # with counts it sorts, which is faster
            at = self._keys.searchsorted(keys)
        return self._rows[at]

    def _forget(self) -> None:
        self._keys, self._rows = np.array([1 << 62]), np.zeros(1, np.int64)
        self.reach = np.empty(0, np.int64)
        """All cards of the ranks that the take draws on."""
        self.counts = np.empty(0, np.int64)
        """How many of them are in its groups; 0 for a take without adding."""

    def _learn(self, keys: Ints) -> None:
        counts = np.concatenate(
            [self._best(keys[at : at + _AT_A_TIME]) for at in range(0, len(keys), _AT_A_TIME)]
        )
        start = (len(self._keys) - 1) * len(RANKS)
        end = start + counts.size
        if end > len(self.reach):
            spare = np.empty(3 * end - start, np.int64)
            self.reach, self.counts = (
                np.concatenate([each[:start], spare]) for each in (self.reach, self.counts)
            )
        self.counts[start:end] = counts.ravel()
        self.reach[start:end] = np.where(counts, 15 * ranks_in(counts) | self.riders, self._alike).ravel()
        keys = np.concatenate([self._keys, keys])
        order = keys.argsort(kind="stable")
        self._keys = keys[order]
        self._rows = np.concatenate([self._rows, np.arange(start, end, len(RANKS))])[order]

    def _best(self, tables: Ints) -> Ints:
        """Starts a take from each group on a table, fills it up with the best groups, and keeps the best."""
        likely = np.flatnonzero(_fits(self._group, np.bitwise_or.reduce(tables)))
        table, which = np.divmod(
            np.flatnonzero(_fits(self._group[likely], tables[:, None])), len(likely) or 1
        )
        which = likely[which]
        group, group_worth = self._group[which], self._group_worth[which]
        case = table * 21 + self._group_value[which]  # the groups of a table and a value lie together
        left, worth = tables[table] - group, group_worth.copy()
        filling, trying, end = np.arange(len(case)), case.searchsorted(case), case.searchsorted(case, "right")
        while len(filling):
            fits = _fits(group[trying], left[filling])
            grown, added = filling[fits], trying[fits]
            left[grown] -= group[added]
            worth[grown] += group_worth[added]
            trying = trying + np.where(fits, 0, 1)
            goes_on = trying < end
            filling, trying, end = filling[goes_on], trying[goes_on], end[goes_on]
        best = np.zeros(len(tables) * 21, np.int64)
        np.maximum.at(best, case, worth << 32 | np.arange(1, len(case) + 1))
        by_rank = best.reshape(-1, 21)[:, self._values].max(axis=1)
        counts: Ints = np.concatenate([[0], tables[table] - left])[by_rank & 0xFFFFFFFF]
        return counts


@functools.lru_cache(maxsize=4)
def takes_for(rules: Rules) -> Takes:
    return Takes(rules)


def _fits(groups: Ints, tables: Ints) -> "NDArray[np.bool_]":
    fits: NDArray[np.bool_] = (tables | _GUARDS) - groups & _GUARDS == _GUARDS
    return fits


def _groups(values: list[tuple[int, ...]], worth: list[int]) -> Ints:
    """Lists each group's value, worth and counts, by value and then the best first."""
    wanted = {value for own in values for value in own}
    highest = max(wanted)
    found: set[tuple[int, int, int]] = set()
    level = {(0, 0, 0, 0)}
    while level := {
        (total + value, weight - worth[rank], counts + (1 << 4 * rank), rank)
        for total, weight, counts, last in level
        for rank in range(last, len(values))
        for value in values[rank]
        if 0 < value <= highest - total and counts >> 4 * rank < 4
    }:
        if len(found) + len(level) > _MAX_GROUPS:
            break
        found |= {group[:3] for group in level if group[0] in wanted}
    return (np.array(sorted(found), np.int64).reshape(-1, 3) * (1, -1, 1)).T
