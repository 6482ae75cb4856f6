"""Who plays next. Pure functions, with no database in them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Contender(NamedTuple):
    version: int
    owner: int | None
    """None for a house bot."""
    is_anchor: bool
    elo: float
    games: int
    """Rated games, those of unfinished matches included."""


def fill_table(
    first: Contender, others: Sequence[Contender], games_against: Mapping[int, int], sides: int
) -> list[Contender] | None:
    """The opponents that teach most about `first`, or None if there are too few.

    A first match is against the anchor, which ties the new rating to the scale.
    """

    def promise(other: Contender) -> tuple[bool, float, int]:
        chance = 1 / (1 + 10 ** ((other.elo - first.elo) / 400))
        # An even match tells most, and each game against the same opponent tells less than the one before.
        lesson = chance * (1 - chance) / (16 + games_against.get(other.version, 0))
        return other.is_anchor and first.games == 0, lesson, -other.games

    table = [first]
    for other in sorted(others, key=promise, reverse=True):
        # At a table of three or four, two bots of one owner could gang up.
        colludes = sides > 2 and other.owner is not None and any(other.owner == each.owner for each in table)
        if other.version != first.version and not colludes:
            table.append(other)
        if len(table) == sides:
            return table
    return None
