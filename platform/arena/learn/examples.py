"""Finds example moves for a league's rules page.

The engine checks each; a rule with no example is skipped.
"""

import functools
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

from tablic import Card, IllegalMove, Move, Rules, card, is_short
from tablic.deck import FACES

_RANKS = "9876T5432AKQJ"  # in the order in which they make plain examples
_SUITS = "HCSD"

Ranks = Sequence[str]
Candidate = tuple[str, Sequence[Ranks], Ranks]
"""The ranks of the played card, of each group that it takes, and of what it leaves."""


class Group(NamedTuple):
    cards: tuple[Card, ...]
    values: tuple[int, ...]
    """The value of each card in this group. Empty for faces that are taken by rank."""

    @property
    def sum(self) -> str:
        added = " + ".join(map(str, self.values))
        return f"{added} = {sum(self.values)}" if len(self.values) > 1 else added


class Example(NamedTuple):
    card: Card
    groups: tuple[Group, ...]
    left: tuple[Card, ...]
    verdict: str
    """full, sweep, short or illegal."""

    @property
    def move(self) -> Move:
        return Move(self.card, tuple(each for group in self.groups for each in group.cards))


@functools.lru_cache(maxsize=64)
def examples_for(rules: Rules) -> dict[str, Example]:
    search = _Search(rules)
    wanted = {
        "equal": (search.equal(), "full"),
        "sum": (search.sums(), "full"),
        "groups": (search.two_groups(), "full"),
        "wrong": (search.wrong_sums(), "illegal"),
        "high_ace": (search.high_ace(), "full"),
        "ace_on_table": (search.ace_on_table(), "full"),
        "zeros": (search.zeros(), "full"),
        "along": (search.zero_along(), "full"),
        "by_rank": (search.by_rank(), "full"),
        "sweep": (((rank, groups, "") for rank, groups, _ in search.two_groups_or_one()), "sweep"),
        "short": (((rank, groups[:1], groups[1]) for rank, groups, _ in search.two_groups()), "short"),
    }
    found = {}
    for name, (candidates, verdict) in wanted.items():
        judged = filter(None, (_judged(rules, candidate) for candidate in candidates))
        if example := next((each for each in judged if each.verdict == verdict), None):
            found[name] = example
    return found


class _Search:
    """Proposes candidates by arithmetic alone, the plainest first."""

    def __init__(self, rules: Rules) -> None:
        self._by_rank = FACES if rules.faces == "rank" else ""
        self._low = {rank: rules.values[rank][0] for rank in _RANKS if rank not in self._by_rank}
        self._numbers = [rank for rank, value in self._low.items() if value]
        self._zeros = [rank for rank, value in self._low.items() if not value]
        self._high_aces = rules.values["A"][1:]

    def equal(self) -> Iterator[Candidate]:
        return ((rank, [rank], left) for rank in sorted(self._numbers, key="7".__ne__) for left in _RANKS)

    def sums(self) -> Iterator[Candidate]:
        for rank in self._numbers:
            yield from ((rank, [pair], left) for pair in self._pairs(self._low[rank]) for left in _RANKS)

    def two_groups(self) -> Iterator[Candidate]:
        for rank in sorted(self._numbers, key="8".__ne__):
            for group in (*self._pairs(self._low[rank]), rank):
                yield from ((rank, [group, rank], left) for left in _RANKS)

    def two_groups_or_one(self) -> Iterator[Candidate]:
        yield from self.two_groups()
        yield from ((rank, [rank], "") for rank in _RANKS)

    def wrong_sums(self) -> Iterator[Candidate]:
        for rank in self._numbers:
            yield from ((rank, [pair], "") for pair in self._pairs(self._low[rank] + 1))

    def high_ace(self) -> Iterator[Candidate]:
        for high in self._high_aces:
            yield from (("A", [pair], left) for pair in self._pairs(high) for left in _RANKS)

    def ace_on_table(self) -> Iterator[Candidate]:
        for high in self._high_aces:
            for rank in self._numbers:
                fitting = [each for each in self._numbers if self._low[each] + high == self._low[rank]]
                yield from ((rank, ["A" + each], left) for each in fitting for left in _RANKS)

    def zeros(self) -> Iterator[Candidate]:
        for rank in self._zeros:
            others = [each for each in self._zeros if each != rank][:2] or [rank]
            yield from ((rank, list(others), left) for left in _RANKS)

    def zero_along(self) -> Iterator[Candidate]:
        for zero in self._zeros:
            yield from ((rank, [[*groups[0], zero]], left) for rank, groups, left in self.sums())

    def by_rank(self) -> Iterator[Candidate]:
        return ((rank, [rank], left) for rank in self._by_rank for left in self._by_rank)

    def _pairs(self, total: int) -> list[Ranks]:
        pairs = combinations_with_replacement(self._numbers, 2)
        fitting = [pair for pair in pairs if self._low[pair[0]] + self._low[pair[1]] == total]
        return sorted(fitting, key=lambda pair: (pair[0] == pair[1], self._low[pair[0]] - self._low[pair[1]]))


def _judged(rules: Rules, candidate: Candidate) -> Example | None:
    """Turns a candidate into real cards, and has the engine judge the move. None if a rank runs out."""
    rank, groups, left = candidate
    dealt: list[Card] = []
    for at, each in enumerate((rank, *(each for group in groups for each in group), *left)):
        free = [card(each + _SUITS[(at + step) % 4]) for step in range(4)]
        if not (free := [one for one in free if one not in dealt]):
            return None
        dealt.append(free[0])
    played, *table = dealt
    rest = iter(table)
    taken = tuple(_group(rules, played, tuple(next(rest) for _ in group)) for group in groups)
    example = Example(played, taken, tuple(rest), "")
    try:
        verdict = "short" if is_short(rules, example.move, table) else "full" if example.left else "sweep"
    except IllegalMove:
        verdict = "illegal"
    return example._replace(verdict=verdict)


def _group(rules: Rules, played: Card, cards: tuple[Card, ...]) -> Group:
    if rules.faces == "rank" and played.rank in FACES:
        return Group(cards, ())
    low = tuple(rules.values[each.rank][0] for each in cards)
    high = (rules.values[cards[0].rank][-1], *low[1:])
    targets = rules.values[played.rank]
    return Group(cards, high if sum(low) not in targets and sum(high) in targets else low)
