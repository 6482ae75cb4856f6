"""Translates between cards and multisets for one rule set."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, combinations, product
from math import comb, prod

from tablic.capture.best_take import BestTake
from tablic.capture.caches import remembered
from tablic.capture.counts import KINDS, Counts, by_kind, every, one
from tablic.capture.groups import Groups
from tablic.capture.taker import Taker
from tablic.deck import DECK, FACES, Card, in_order

# A move's weight is a sum with four fields. From the top: points, cards, the played card, the taken cards.
POINT_WEIGHT = 1 << 64
_CARD_WEIGHT = 1 << 58
_PLAYED_WEIGHT = 1 << 52
SMALL_TABLE = 9
"""Up to this many cards, listing every take that is not short beats searching for the best."""

Candidates = Sequence[tuple[Counts, bool]]
"""Takes among which the best is found, each with whether it takes every card of the kinds that it holds."""


class Capture:
    def __init__(
        self, values: Mapping[str, tuple[int, ...]], faces_by_rank: bool, points: Mapping[str, int]
    ) -> None:
        def kind_key(card: Card) -> tuple[bool, str, tuple[int, ...]]:
            # An ace with a choice sorts first, so that groups are led by cards of one value.
            own_rank = card.rank if faces_by_rank and card.rank in FACES else ""
            return len(values[card.rank]) == 1, own_rank, values[card.rank]

        keys = [kind_key(card) for card in DECK]
        kinds = sorted(set(keys))
        supply = [keys.count(key) for key in kinds]
        worth = [() if own_rank else counted for _, own_rank, counted in kinds]

        def groups(kind: int, value: int) -> Groups:
            if kinds[kind][1]:
                return Groups(1, [[1] if other == kind else [] for other in range(len(kinds))], supply)
            if value == 0:  # each card that counts 0 is a group of its own
                return Groups(1, [[1] if 0 in counted else [] for counted in worth], supply)
            return Groups(value, worth, supply)

        takers = [Taker([groups(kind, value) for value in key[2]]) for kind, key in enumerate(kinds)]
        self.kind = {card: kinds.index(key) for card, key in zip(DECK, keys, strict=True)}
        self.taker = {card: takers[kind] for card, kind in self.kind.items()}
        self.unit = {card: one(kind) for card, kind in self.kind.items()}
        self.mask = {card: every(kind) for card, kind in self.kind.items()}
        self.weight = {
            card: points[card] * POINT_WEIGHT + _CARD_WEIGHT + (_PLAYED_WEIGHT >> card.number + 1)
            for card in DECK
        }
        """Summed over takes, this orders them by points, then size, then place in `options`."""
        self.lead_weight = {
            card: points[card] * POINT_WEIGHT + (51 - card.number) * _PLAYED_WEIGHT for card in DECK
        }
        self.lay_down_price = {card: points[card] * len(DECK) + card.number for card in DECK}

    @remembered
    def outlook(self, table: Counts) -> list[Candidates | None]:
        """Returns what each kind of card can take from a table. The caller fills in what it needs."""
        return [None] * KINDS

    def counts(self, some: Iterable[Card]) -> Counts:
        return sum(map(self.unit.__getitem__, some))

    def heaviest_first(self, table: Iterable[Card]) -> list[Card]:
        return sorted(table, key=self.weight.__getitem__, reverse=True)

    def pick(self, take: Counts, table: Iterable[Card]) -> tuple[Card, ...]:
        """Returns the table's first cards that make up the multiset."""
        picked = []
        for card in table:
            if take & self.mask[card]:
                take -= self.unit[card]
                picked.append(card)
        return in_order(picked) if len(picked) > 1 else tuple(picked)

    def piles(self, table: Iterable[Card]) -> list[list[Card]]:
        piles: list[list[Card]] = [[] for _ in range(KINDS)]
        for card in table:
            piles[self.kind[card]].append(card)
        return piles

    def search(self, hand: Iterable[Card], table: Sequence[Card]) -> list[Candidates | None]:
        """Does what `outlook` does, for a table that is too crowded to list."""
        counts = self.counts(table)
        cost = [
            list(accumulate(sorted(map(self.weight.__getitem__, pile)), initial=0))
            for pile in self.piles(table)
        ]
        outlook: list[Candidates | None] = [None] * KINDS
        for kind, taker in {self.kind[card]: self.taker[card] for card in hand}.items():
            taking = [groups for groups in taker.values if groups.found_in(counts)]
            outlook[kind] = [(BestTake(groups, counts).find(cost), False) for groups in taking]
        return outlook


def ways_to_pick(take: Counts, table: Counts) -> int:
    return prod(map(comb, by_kind(table), by_kind(take)))


def every_pick(take: Counts, piles: Sequence[Sequence[Card]]) -> Iterator[tuple[Card, ...]]:
    """Yields every set of table cards that makes up the multiset."""
    wanted = [(pile, count) for pile, count in zip(piles, by_kind(take), strict=True) if count]
    # `product` lists its arguments, and one kind can hold dozens of cards.
    wanted.sort(key=lambda each: len(each[0]))
    largest = wanted.pop()
    for first in combinations(*largest):
        for rest in product(*(combinations(*each) for each in wanted)):
            yield in_order(chain(first, *rest))
