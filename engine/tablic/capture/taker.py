"""What a played card of one kind can do to a table."""

from collections.abc import Iterator, Sequence
from operator import mul

from tablic.capture.caches import remembered
from tablic.capture.counts import BORROWS, Counts, by_kind, one
from tablic.capture.full_takes import full_takes
from tablic.capture.groups import Groups

INVALID, SHORT, FULL = range(3)


class Taker:
    """Finds the takes of one kind of card.

    It has a `Groups` for each value that the card may count. One move uses one value.
    """

    def __init__(self, values: Sequence[Groups]) -> None:
        self.values = values
        self.usable = 0
        """A mask of the kinds that matter to this card. Masking a table makes the caches hit more often."""
        for groups in values:
            self.usable |= groups.members | groups.riders

    @remembered
    def verdict(self, table: Counts, take: Counts) -> int:
        if not take:
            return SHORT if any(groups.found_in(table) for groups in self.values) else FULL
        fitting = [groups for groups in self.values if groups.make_up(take)]
        if not fitting:
            return INVALID
        return SHORT if any(groups.can_add_to_a_take(table - take) for groups in fitting) else FULL

    def takes(self, table: Counts) -> Iterator[Counts]:
        """Yields every valid take once, lazily."""
        seen: set[Counts] = set()
        for groups in self.values:
            for take in _takes(groups, table):
                if take not in seen:
                    seen.add(take)
                    yield take

    @remembered
    def few_takes(self, table: Counts) -> tuple[Counts, ...]:
        return tuple(self.takes(table))

    def full_takes(self, table: Counts) -> Iterator[Counts]:
        """Yields every take that is not short, once, lazily."""
        seen: set[Counts] = set()
        for groups in self.values:
            for take in full_takes(groups, table):
                if take not in seen and not self._other_value_takes_more(groups, table, take):
                    seen.add(take)
                    yield take

    @remembered
    def candidates(self, table: Counts) -> tuple[tuple[Counts, bool], ...]:
        return tuple(
            (take, not any(map(mul, by_kind(take), by_kind(table - take)))) for take in self.full_takes(table)
        )

    def any_full_take(self, table: Counts) -> Counts:
        """Takes groups until none is left, which needs no search. 0 if the card can't take."""
        take = 0
        while unfinished := self._can_go_on(table, take):
            for group in reversed(unfinished.within(table - take)):
                while not (table - take - group) & BORROWS:
                    take += group
            take += (table - take) & unfinished.riders
        return take

    def _can_go_on(self, table: Counts, take: Counts) -> Groups | None:
        for groups in self.values:
            if (
                groups.can_add_to_a_take(table - take) and groups.make_up(take)
                if take
                else groups.found_in(table)
            ):
                return groups
        return None

    def _other_value_takes_more(self, used: Groups, table: Counts, take: Counts) -> bool:
        others = (groups for groups in self.values if groups is not used)
        return any(groups.can_add_to_a_take(table - take) and groups.make_up(take) for groups in others)


def _takes(groups: Groups, table: Counts) -> Iterator[Counts]:
    found = groups.within(table)
    additions = found + [one(kind) for kind, count in enumerate(by_kind(table & groups.riders)) if count]
    seen = set(found)
    for take in found:  # the list grows as it is walked
        yield take
        for addition in additions:
            larger = take + addition
            if not (table - larger) & BORROWS and larger not in seen:
                seen.add(larger)
                found.append(larger)
