"""Splits a take into its groups, as a player would lay them out."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

from tablic.deck import FACES, Card, in_order
from tablic.moves import Move, can_take
from tablic.rules import Rules

_Counted = tuple[tuple[Card, int], ...]


class Group(TypedDict):
    cards: list[Card]
    values: list[int]
    """What each card counts here. Empty for cards that are matched, or that go along, without a sum."""


def groups_of(rules: Rules, move: Move) -> list[Group]:
    """Splits a valid take into its groups. Cards that count 0 and go along come last, together."""
    card, take = move.card, in_order(move.take)[::-1]
    if rules.faces == "rank" and card.rank in FACES:
        return [Group(cards=[each], values=[]) for each in take]
    along = [each for each in take if rules.values[each.rank] == (0,)]
    counting = tuple(each for each in take if each not in along)
    for value in rules.values[card.rank] if take else ():
        if value == 0 and all(0 in rules.values[each.rank] for each in take):
            return [Group(cards=[each], values=[]) for each in take]
        if value and counting and (found := _Splitter(rules, card, value).split(counting)):
            groups = [Group(cards=[c for c, _ in each], values=[v for _, v in each]) for each in found]
            return [*groups, Group(cards=along, values=[])] if along else groups
    return []


class _Splitter:
    def __init__(self, rules: Rules, card: Card, value: int) -> None:
        self._rules, self._card, self._value = rules, card, value
        self._dead_ends: set[str] = set()

    def split(self, cards: tuple[Card, ...]) -> list[_Counted] | None:
        ranks = "".join(each.rank for each in cards)
        if ranks in self._dead_ends:
            return None
        for group in self._sums(cards, self._value, must_use_first=True):
            used = {each for each, _ in group}
            rest = tuple(each for each in cards if each not in used)
            if all(0 in self._rules.values[each.rank] for each in rest):
                return [group + tuple((each, 0) for each in rest)]
            # The engine's quick verdict spares a search of what can't be split at all.
            if can_take(self._rules, self._card, rest) and (others := self.split(rest)):
                return [group, *others]
        self._dead_ends.add(ranks)
        return None

    def _sums(self, cards: Sequence[Card], wanted: int, *, must_use_first: bool) -> Iterator[_Counted]:
        for index, card in enumerate(cards[:1] if must_use_first else cards):
            if index and cards[index - 1].rank == card.rank:
                continue
            for value in self._rules.values[card.rank]:
                if value == wanted:
                    yield ((card, value),)
                elif value < wanted:
                    for others in self._sums(cards[index + 1 :], wanted - value, must_use_first=False):
                        yield ((card, value), *others)
