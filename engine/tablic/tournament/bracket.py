"""Single and double elimination: a fixed tree of slots, filled in from the results."""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tablic.tournament.fixture import BYE, Fixture, Key, Part

NOBODY = 0


class Feed(NamedTuple):
    slot: Key
    takes_winner: bool


class Slot(NamedTuple):
    key: Key
    feeds: tuple[Feed | int, Feed | int]
    """An int is a place in the seeding, from 1."""


class Filled(NamedTuple):
    slot: Slot
    entrants: tuple[int | None, int | None]
    """None while not known, and NOBODY for a seat that stays empty."""
    fixture: Fixture | None
    """As it was played, or as it is now due. None if its entrants aren't known or it isn't needed."""
    winner: int | None
    loser: int | None


@functools.lru_cache(maxsize=16)
def bracket(size: int, *, double: bool, third_place: bool, first_round: int = 1) -> Sequence[Slot]:
    """Lays out a knockout's slots. Each comes after those that feed it, and in a later round."""
    slots: list[Slot] = []

    def add(part: Part, feeds: Sequence[Feed | int]) -> list[Key]:
        after = max((feed.slot[1] for feed in feeds if isinstance(feed, Feed)), default=first_round - 1)
        pairs = zip(feeds[::2], feeds[1::2], strict=True)
        added = [Slot((part, after + 1, number), pair) for number, pair in enumerate(pairs, 1)]
        slots.extend(added)
        return [slot.key for slot in added]

    if size < 2:
        return slots
    upper = [add(Part.WINNERS, _seeding(size))]
    while len(upper[-1]) > 1:
        upper.append(add(Part.WINNERS, _winners(upper[-1])))
    if not double:
        if third_place and size >= 4:
            add(Part.THIRD_PLACE, _losers(upper[-2]))
        return slots
    lower = _losers(upper[0])
    for depth, keys in enumerate(upper[1:]):
        # The newcomers enter on the far side, turn about, which puts off second meetings.
        dropping = _losers(keys if depth % 2 else keys[::-1])
        survivors = _winners(add(Part.LOSERS, lower))
        mixed = [feed for pair in zip(dropping, survivors, strict=True) for feed in pair]
        lower = _winners(add(Part.LOSERS, mixed))
    final = add(Part.GRAND_FINAL, _winners(upper[-1]) + lower)
    add(Part.RESET, _losers(final) + _winners(final))
    return slots


def fill(slots: Sequence[Slot], order: Sequence[int], fixtures: Iterable[Fixture]) -> list[Filled]:
    """Puts the entrants and results so far into the slots. `order` is the seeding, best first."""
    played = {fixture.key: fixture for fixture in fixtures}
    filled: dict[Key, Filled] = {}

    def entrant(feed: Feed | int) -> int | None:
        if isinstance(feed, int):
            return order[feed - 1] if feed <= len(order) else NOBODY
        return filled[feed.slot].winner if feed.takes_winner else filled[feed.slot].loser

    for slot in slots:
        first, second = map(entrant, slot.feeds)
        source = slot.feeds[0]
        if slot.key[0] == Part.RESET and isinstance(source, Feed):
            unbeaten = filled[source.slot].entrants[0]
            if second is not None and second == unbeaten:
                first = NOBODY  # that was its opponent's second loss
        filled[slot.key] = _fill_slot(slot, first, second, played.get(slot.key), order)
    return list(filled.values())


def _fill_slot(
    slot: Slot, first: int | None, second: int | None, played: Fixture | None, order: Sequence[int]
) -> Filled:
    if NOBODY in (first, second):
        alone = second if first == NOBODY else first
        bye = Fixture(*slot.key, (alone,), BYE) if alone and isinstance(slot.feeds[0], int) else None
        return Filled(slot, (first, second), bye, alone, NOBODY)
    if first is None or second is None:
        return Filled(slot, (first, second), None, None, None)
    fixture = Fixture(*slot.key, (first, second), played.outcome if played else None)
    if fixture.outcome is None:
        return Filled(slot, (first, second), fixture, None, None)
    places = dict(zip(fixture.entrants, fixture.outcome.places, strict=True))
    # If both forfeited, the one seeded higher goes on, to forfeit again.
    winner, loser = sorted(places, key=lambda each: (places[each] or 3, order.index(each)))
    return Filled(slot, (first, second), fixture, winner, loser)


def _seeding(size: int) -> list[int]:
    """The best two can meet only in the final, the best four in the semifinals, and so on."""
    places = [1]
    while len(places) < size:
        places = [each for place in places for each in (place, 2 * len(places) + 1 - place)]
    return places


def _winners(keys: Sequence[Key]) -> list[Feed]:
    return [Feed(key, takes_winner=True) for key in keys]


def _losers(keys: Sequence[Key]) -> list[Feed]:
    return [Feed(key, takes_winner=False) for key in keys]
