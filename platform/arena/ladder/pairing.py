"""Who plays next. Pure functions, with no database in them."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import NamedTuple

PROVISIONAL_GAMES = 200
SETTLED_GAMES = 600
SETTLED_MARGIN = 25
OUT_OF_REACH_MARGIN = 150
"""An interval still this wide after 200 games belongs to a bot that has no near opponent to learn from."""
UNRATED_MARGIN = 1000
RECENT_MATCHES = 50
"""Owners' shares are evened out over this many of a league's latest ladder matches."""


class Contender(NamedTuple):
    version: int
    owner: int | None
    """None for a house bot."""
    elo: float
    margin: float
    games: int
    """Rated games, those of unfinished matches included."""
    is_anchor: bool = False
    teammates: frozenset[int] = frozenset()

    @property
    def is_settled(self) -> bool:
        if self.games < PROVISIONAL_GAMES:
            return False
        return self.games >= SETTLED_GAMES or not SETTLED_MARGIN < self.margin < OUT_OF_REACH_MARGIN

    @property
    def people(self) -> frozenset[int]:
        return self.teammates if self.owner is None else self.teammates | {self.owner}


def in_order_of_need(contenders: Iterable[Contender], recent: Mapping[int | None, int]) -> list[Contender]:
    """New versions, then those of the owner with fewest `recent` matches, then the least certain."""

    def need(each: Contender) -> tuple[bool, bool, bool, int, float]:
        is_new = each.games == 0
        # A settled rating is kept fresh evenly, since a wide interval may be beyond mending.
        doubt = -each.games if each.is_settled else min(each.margin, OUT_OF_REACH_MARGIN) - each.games / 100
        return each.is_settled, not is_new, is_new and each.owner is None, recent.get(each.owner, 0), -doubt

    return sorted(contenders, key=need)


def choose_opponents(
    first: Contender,
    others: Sequence[Contender],
    games_against: Mapping[int, int],
    sides: int,
    random: Random,
) -> list[Contender] | None:
    """Returns `first` and its opponents, or None if there are too few.

    A first match is against the anchor. Other opponents are picked by lot, with more lots for those that
    teach more. Always taking the nearest would leave the two ends of the ladder joined only by a long chain,
    and would stretch the scale.
    """

    def lot(other: Contender) -> tuple[bool, float]:
        chance = 1 / (1 + 10 ** ((other.elo - first.elo) / 400))
        doubt = sum(min(each.margin, OUT_OF_REACH_MARGIN) ** 2 for each in (first, other))
        # An even match tells most, and each game against the same opponent tells less than the one before.
        lots = chance * (1 - chance) * doubt / (16 + games_against.get(other.version, 0))
        return other.is_anchor and first.games == 0, lots / (random.expovariate(1) or 1)

    lineup = [first]
    for other in sorted(others, key=lot, reverse=True):
        # In a match of three or four, two bots of one person could gang up.
        colludes = sides > 2 and any(other.people & each.people for each in lineup)
        if other.version != first.version and not colludes:
            lineup.append(other)
        if len(lineup) == sides:
            return lineup
    return None
