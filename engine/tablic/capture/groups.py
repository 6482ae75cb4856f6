"""The groups that add up to one value, and whether cards split into them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import mul

from tablic.capture.caches import remembered
from tablic.capture.counts import BORROWS, Counts, by_kind, every, highest_kind, one


class Groups:
    """The ways in which cards add up to one value.

    `worth[kind]` is what a card of that kind may count, and `supply[kind]` how many the deck holds.

    A card that may count 0 is a *rider*: it goes along with any group.
    """

    def __init__(self, value: int, worth: Sequence[Sequence[int]], supply: Sequence[int]) -> None:
        self.value = value
        self.worth = [[each for each in values if 0 < each <= value] for values in worth]
        self.members = sum(every(kind) for kind, values in enumerate(self.worth) if values)
        self.riders = sum(every(kind) for kind, values in enumerate(worth) if 0 in values)
        self._supply = supply
        choices = [[each for each in values if each <= value] or [0] for values in worth]
        self._lowest = [min(values) for values in choices]
        self._ace_step = max(choices[0]) - min(choices[0])  # only the first kind can have two values
        plain = {
            values[0]: kind for kind, values in enumerate(worth) if len(values) == 1 and self.worth[kind]
        }
        self.partner = {kind: plain[value - own] for own, kind in plain.items() if value - own in plain}
        """The kind that makes a group of two. Aces with a choice of values have none."""
        self._pairs = [(high, low, one(high) + one(low)) for high, low in self.partner.items() if high >= low]

    @cached_property
    def led_by(self) -> list[list[Counts]]:
        """Every group, listed under its highest kind."""
        return [list(dict.fromkeys(self._led_by(kind, self.value))) for kind in range(len(self.worth))]

    def _led_by(self, kind: int, value: int, used: int = 1) -> Iterator[Counts]:
        for worth in self.worth[kind]:
            if worth == value:
                yield one(kind)
            elif worth < value:
                for following in range(kind if used < self._supply[kind] else kind - 1, -1, -1):
                    for rest in self._led_by(following, value - worth, used + 1 if following == kind else 1):
                        yield one(kind) + rest

    def within(self, table: Counts) -> list[Counts]:
        if not self.found_in(table):
            return []
        return [
            group
            for count, groups in zip(by_kind(table), self.led_by, strict=False)
            if count
            for group in groups
            if not (table - group) & BORROWS
        ]

    @remembered
    def with_sums(self, sums: int, kind: int, count: int) -> int:
        """Adds `count` cards of a kind to `sums`, whose bit n says that some cards add up to n."""
        for _ in range(count):
            before = sums
            for worth in self.worth[kind]:
                sums |= before << worth
        return sums & (2 << self.value) - 1

    def found_in(self, table: Counts) -> bool:
        sums = 1
        for kind, count in enumerate(by_kind(table & self.members)):
            if count:
                sums = self.with_sums(sums, kind, count)
        return bool(sums >> self.value)

    def can_add_to_a_take(self, left: Counts) -> bool:
        return bool(left & self.riders) or self.found_in(left)

    def make_up(self, take: Counts) -> bool:
        """Tells whether the take is one or more groups, and riders."""
        if take & ~(self.members | self.riders) or not self.found_in(take):
            return False
        return self.splits(take & self.members, set())

    def splits(self, take: Counts, failed: set[Counts]) -> bool:
        """Tells whether the cards split into groups and riders. `failed` collects what is known not to."""
        counts = by_kind(take)
        total = sum(map(mul, counts, self._lowest))
        if total % self.value and (not self._ace_step or 0 not in self.remainders(take)):
            return False
        # Two cards that make a group can always be kept together: whatever they were with makes one too.
        for kind, partner, pair in self._pairs:
            take -= pair * (min(counts[kind], counts[partner]) if kind > partner else counts[kind] // 2)
        return take not in failed and self._splits(take, failed)

    def remainders(self, some: Counts) -> set[int]:
        """Returns what the cards may total, modulo the value."""
        counts = by_kind(some)
        total = sum(map(mul, counts, self._lowest))
        return {(total + high * self._ace_step) % self.value for high in range(counts[0] + 1)}

    def _splits(self, take: Counts, failed: set[Counts]) -> bool:
        if not take & ~self.riders:
            return True
        for group in self.led_by[highest_kind(take)]:
            rest = take - group
            if not rest & BORROWS and rest not in failed and self._splits(rest, failed):
                return True
        failed.add(take)
        return False
