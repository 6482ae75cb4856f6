"""Finds the most valuable take on a crowded table, by branch and bound."""

from collections.abc import Iterator, Sequence

from tablic.capture.counts import BORROWS, Counts, by_kind, every, highest_kind, one
from tablic.capture.groups import Groups

Step = tuple[Counts, int, int, int]
"""The cards still to decide on, the sums that the cards left so far make, and a kind and count just left."""


class BestTake:
    """Searches for the best take.

    Decides on the highest card first: it leads a group, or all the rest of its kind stay on the table.
    """

    def __init__(self, groups: Groups, table: Counts) -> None:
        self._groups = groups
        self._table = table & groups.members
        self._riders = table & groups.riders
        self._led_by = [
            [group for group in led if not (table - group) & BORROWS] if self._table & every(kind) else []
            for kind, led in enumerate(groups.led_by)
        ]

    def find(self, cost: Sequence[Sequence[int]]) -> Counts:
        """Returns the take that leaves least, where `cost[kind][count]` is the price of leaving that many."""
        cost = [
            [0] * len(prices) if self._riders & every(kind) else prices for kind, prices in enumerate(cost)
        ]
        least, best_left = sum(prices[-1] for prices in cost) + 1, self._table
        floors = self._floors(cost, least)
        cheapest: dict[Counts, int] = {}

        def walk(rest: Counts, sums: int, left: Counts, spent: int) -> None:
            nonlocal least, best_left
            if not rest:
                least, best_left = spent, left
                return
            cheapest[rest] = spent
            floor = spent + min(map(floors[highest_kind(rest)].__getitem__, self._groups.remainders(rest)))
            for following, new_sums, kind, count in self._steps(rest, sums):
                if floor >= least:
                    return
                total = spent + cost[kind][count]
                if total < least and total < cheapest.get(following, least):
                    walk(following, new_sums, left + count * one(kind), total)

        walk(self._table, 1, 0, 0)
        return (self._table - best_left) & ~self._groups.riders | self._riders

    def _floors(self, cost: Sequence[Sequence[int]], too_much: int) -> list[list[int]]:
        """Works out `floors[kind][r]`: the least price of leaving cards up to that kind, totalling r modulo
        the value.

        Groups total 0, so whatever the remaining cards total must stay on the table.
        """
        value = self._groups.value
        floors = [[0] + [too_much] * (value - 1)]
        for kind, held in enumerate(by_kind(self._table)):
            below, floor = floors[-1], floors[-1]
            for count in range(1, held + 1):
                price = cost[kind][count]
                for shift in self._groups.remainders(count * one(kind)):
                    floor = [min(old, below[r - shift] + price) for r, old in enumerate(floor)]
            floors.append(floor)
        return floors[1:]

    def _steps(self, rest: Counts, sums: int) -> Iterator[Step]:
        groups, kind = self._groups, highest_kind(rest)
        partner = groups.partner.get(kind, kind)
        partners = rest >> 8 * partner & 0xFF if partner < kind else 0
        others, others_sums = rest, sums
        if partners:
            yield rest - one(kind) - one(partner), sums, 0, 0
            # Any take with both can pair them, so a different group matters only if all partners stay.
            others, others_sums = rest & ~every(partner), groups.with_sums(sums, partner, partners)
        if not others_sums >> groups.value:
            for group in self._led_by[kind]:
                if not (others - group) & BORROWS:
                    yield others - group, others_sums, partner, partners
        count = rest >> 8 * kind
        if not self._riders & every(kind):
            sums = groups.with_sums(sums, kind, count)
        if not sums >> groups.value:
            yield rest & ~every(kind), sums, kind, count
