"""What can be taken from a table, worked out for the thousands of new tables that a search meets.

Cards that capture and score alike are one *sort*. A *heap* of cards is an integer with a byte for each
sort's count, and above those its number of cards and its points. So heaps add and subtract as numbers, and
the larger of two has more points, or else more cards.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from math import inf

from tablic import DECK, Card, Rules
from tablic.deck import FACES

from .budget import Budget, OutOfBudget

Heap = int
Groups = dict[int, list[Heap]]
"""By what they add up to."""

_FEW_GROUPS = 4
_MAX_TAKES = 250
_OWN_RANK = 100
"""Added to the value of a face that takes only its own rank, so that it is part of no sum."""


class Tables:
    def __init__(self, rules: Rules) -> None:
        def key(card: Card) -> tuple[int, tuple[int, ...]]:
            by_rank = rules.faces == "rank" and card.rank in FACES
            values = (_OWN_RANK + card.number // 4,) if by_rank else rules.values[card.rank]
            return rules.points[card], values

        keys = list(dict.fromkeys(map(key, sorted(DECK, key=rules.points.__getitem__))))
        self.rules = rules
        self.budget = Budget(inf)
        self.sorts = len(keys)
        """They are numbered from the cheapest to lay down."""
        self.sort = {card: keys.index(key(card)) for card in DECK}
        self.points = [points for points, _ in keys]
        self.cards_shift = 8 * self.sorts
        self.points_shift = self.cards_shift + 8
        self.unit = [
            1 << 8 * sort | 1 << self.cards_shift | points << self.points_shift
            for sort, points in enumerate(self.points)
        ]
        self.values = [values for _, values in keys]
        self._highest = max(value for values in self.values for value in values if value < _OWN_RANK)
        self._counts = (1 << self.cards_shift) - 1
        self._borrows = int.from_bytes(b"\x80" * self.sorts)
        self._riders = [sort for sort, values in enumerate(self.values) if 0 in values]
        self._riders_count = any(len(self.values[sort]) > 1 for sort in self._riders)
        """Whether a card that may count 0 may also count more."""
        self._sorts_worth: dict[int, list[int]] = {}
        for sort, values in enumerate(self.values):
            for value in values:
                self._sorts_worth.setdefault(value, []).append(sort)
        self._groups: dict[Heap, Groups] = {0: {}}
        self._best: dict[Heap, list[Heap]] = {}

    def heap(self, cards: Iterable[Card]) -> Heap:
        return sum([self.unit[self.sort[card]] for card in cards])

    def best(self, table: Heap) -> list[Heap]:
        """For each sort, its take with most points and then cards, or 0. It may fall a little below that."""
        best = self._best.get(table)
        if best is None:
            self.budget.spend(5)
            best, borrows, sorts_worth = [0] * self.sorts, self._borrows, self._sorts_worth
            riders = self._riders_in(table) if self._riders else 0
            riders_only = not riders or not self._riders_count
            for value, groups in self._groups_in(table - riders if riders_only else table).items():
                if value not in sorts_worth:
                    continue
                if 2 < len(groups) <= _FEW_GROUPS:
                    take = max(self._unions(table, groups, groups, inf))
                else:
                    left = table
                    for group in sorted(groups, reverse=True) if len(groups) > 1 else groups:
                        while not (left - group) & borrows:
                            left -= group
                    take = table - left
                take += riders if riders_only else self._riders_in(table - take)
                for sort in sorts_worth[value]:
                    if take > best[sort]:
                        best[sort] = take
            if riders:
                for sort in self._riders:
                    best[sort] = max(best[sort], riders)
            self._best[table] = best
        return best

    def takes(self, table: Heap, sort: int, *, short: bool) -> Sequence[Heap]:
        """Every take of a card, or only those that are not short. 0 is the lay-down."""
        by_value, borrows = self._groups_in(table), self._borrows
        riders = [self.unit[rider] for rider in self._riders if table >> 8 * rider & 0xFF]
        found: list[Heap] = []
        unfinished: list[Heap] = []
        for value in self.values[sort]:
            if groups := by_value.get(value) if value else riders:
                additions = groups + riders if value else groups
                unions = self._unions(table, groups, additions, _MAX_TAKES)
                found += unions
                if not short:
                    unfinished += [
                        take for take in unions for more in additions if not (table - take - more) & borrows
                    ]
        if not found:
            return (0,)
        return [*{*found}, 0] if short else [*{*found}.difference(unfinished)]

    def forget_beyond(self, most: float) -> None:
        if len(self._groups) > most:
            self._groups, self._best = {0: {}}, {}

    @contextmanager
    def on_budget(self, part: Budget) -> Iterator[None]:
        """Work is limited by `part` for a while, and then charged to the whole."""
        whole, self.budget, before = self.budget, part, part.left
        try:
            yield
        finally:
            self.budget = whole
            whole.left -= before - part.left

    def in_any_case(self) -> AbstractContextManager[None]:
        """For the little work without which there is no answer."""
        return self.on_budget(Budget(1e12))

    def _riders_in(self, table: Heap) -> Heap:
        """The cards that may count 0."""
        riders = 0
        for sort in self._riders:
            riders += (table >> 8 * sort & 0xFF) * self.unit[sort]
        return riders

    def _groups_in(self, table: Heap) -> Groups:
        """Builds on the same table without its last sort, which has mostly been seen already."""
        groups = self._groups.get(table)
        if groups is None:
            sort = (table & self._counts).bit_length() - 1 >> 3
            count, unit = table >> 8 * sort & 0xFF, self.unit[sort]
            before = self._groups_in(table - count * unit)
            groups, highest, sums, added, work = before.copy(), self._highest, {0}, 0, 4
            for _ in range(count):
                sums, added = (
                    {total + value for total in sums for value in self.values[sort] if value},
                    added + unit,
                )
                for own in sums:
                    groups[own] = [*groups.get(own, ()), added]
                    for total, others in before.items():
                        if total + own <= highest:
                            work += len(others)
                            larger = [added + other for other in others]
                            known = groups.get(total + own)
                            groups[total + own] = known + larger if known else larger
            self.budget.spend(work)
            self._groups[table] = groups
        return groups

    def _unions(self, table: Heap, groups: list[Heap], additions: list[Heap], most: float) -> list[Heap]:
        found, borrows = groups[:], self._borrows
        for take in found:  # the list grows as it is walked
            left = table - take
            for more in additions:
                if not (left - more) & borrows and take + more not in found:
                    found.append(take + more)
            if len(found) > most:
                raise OutOfBudget
        if len(found) > 1:
            self.budget.spend(1 + len(found) * (len(additions) + len(found) / 4) / 10)
        return found
