"""Chooses who plays next, so that each CPU second buys most certainty. These functions use no database."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import NamedTuple

FIRM_MARGIN = 50
"""A rating is provisional until its interval is within this many points either way."""
SETTLED_SHARE = 0.5
"""A version has settled once its interval is this share of a firm one."""
MAX_GAMES = 2000
"""A version whose interval will not narrow, for want of near opponents, rests after this many."""
UNRATED_MARGIN = 1000

_FAR_FROM_THE_MIDDLE, _MARGIN_FOR_DISTANCE = 450, 0.2
_MAX_DOUBT = 3
"""In firm margins. Beyond it, a wider interval earns no more games."""
_MATCH_MARGIN = 3
"""In firm margins: the interval that one match against an equal gives by itself."""
_ELO_FOR_TENFOLD_ODDS = 800
"""Wins alone would have 400. The points still tell something where one bot nearly always wins."""


def firm_margin(elo: float, middle: float) -> float:
    """Gives the margin within which a rating is firm. Far from the field's middle, less can be known."""
    return FIRM_MARGIN + _MARGIN_FOR_DISTANCE * max(abs(elo - middle) - _FAR_FROM_THE_MIDDLE, 0)


def recent_matches(owners: int) -> int:
    """Gives the number of a league's latest matches over which owners' shares of the CPU are evened out."""
    return min(max(50, 3 * owners), 600)


class Contender(NamedTuple):
    version: int
    owner: int | None
    """None for a house bot."""
    elo: float
    margin: float
    games: int
    """Its own rated games, those of unfinished matches included."""
    is_anchor: bool = False
    teammates: frozenset[int] = frozenset()
    seconds: float = 1
    """The CPU time that it takes for a game."""
    firm_margin: float = FIRM_MARGIN

    @property
    def doubt(self) -> float:
        """Its margin, in firm margins."""
        return self.margin / self.firm_margin

    @property
    def is_settled(self) -> bool:
        return self.games >= MAX_GAMES or (self.games > 0 and self.doubt <= SETTLED_SHARE)

    @property
    def gain(self) -> float:
        """By how much an even match would lessen the square of its doubt."""
        variance = min(self.doubt, _MAX_DOUBT) ** 2
        return variance**2 / (variance + _MATCH_MARGIN**2)

    @property
    def people(self) -> frozenset[int]:
        return self.teammates if self.owner is None else self.teammates | {self.owner}


def in_order_of_need(contenders: Iterable[Contender], recent: Mapping[int | None, float]) -> list[Contender]:
    """Puts new uploads first, and provisional versions before firm ones.

    Among equals, the owner whose `recent` matches took least CPU time comes first, and then the version of
    which most is learnt for its cost.
    """

    def need(each: Contender) -> tuple[bool, bool, bool, bool, float, float]:
        is_new = each.games == 0
        # A settled rating is kept fresh evenly, since a wide interval may be beyond mending.
        worth = -each.games if each.is_settled else each.gain / each.seconds
        is_new_house_bot = is_new and each.owner is None
        return (
            each.is_settled,
            not is_new,
            is_new_house_bot,
            each.doubt <= 1,
            recent.get(each.owner, 0),
            -worth,
        )

    return sorted(contenders, key=need)


def choose_opponents(
    first: Contender,
    others: Sequence[Contender],
    games_against: Mapping[int, int],
    sides: int,
    random: Random,
) -> list[Contender] | None:
    """Returns `first` and its opponents, or None if there are too few.

    A version of which nothing is known meets the anchor. Other opponents are picked by lot, with more lots
    for those that teach more for their cost. Always taking the nearest would leave the two ends of the ladder
    joined only by a long chain, and would stretch the scale.
    """

    def lot(other: Contender) -> tuple[bool, float]:
        chance = 1 / (1 + 10 ** ((other.elo - first.elo) / _ELO_FOR_TENFOLD_ODDS))
        worth = chance * (1 - chance) * (first.gain + other.gain) / (first.seconds + other.seconds)
        # Each game against the same opponent tells less than the one before.
        lots = worth / (16 + games_against.get(other.version, 0))
        return other.is_anchor and first.margin >= UNRATED_MARGIN, lots / (random.expovariate(1) or 1)

    lineup = [first]
    for other in sorted(others, key=lot, reverse=True):
        # In a match of three or four, two bots of one person could gang up.
        colludes = sides > 2 and any(other.people & each.people for each in lineup)
        if other.version != first.version and not colludes:
            lineup.append(other)
        if len(lineup) == sides:
            return lineup
    return None
