"""A stored report's versions, as one person may see them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from arena.accounts.models import User
from arena.bots.access import can_see_source
from arena.bots.models import Version
from arena.leagues.access import visible_leagues
from arena.leagues.models import League
from arena.roster.models import Student
from arena.similarity.report import Member


class Shown(NamedTuple):
    version: Version
    name: str
    """Its first owner's real name, where the class list has it."""
    is_earlier: bool
    """It is of an earlier league."""


class ClosestMatch(NamedTuple):
    """A version and its closest match.

    Either is None if it is in an earlier league that the reader may not see.
    """

    own: Shown | None
    closest: Shown | None
    overlap: float
    identical: bool


def shown_versions(user: User | None, league: League, ids: Iterable[int]) -> dict[int, Shown]:
    found = Version.objects.filter(pk__in=ids, bot__league__in=visible_leagues(user))
    versions = [
        each for each in found.select_related("bot__owner", "bot__league") if can_see_source(user, each.bot)
    ]
    staffed = [each.bot for each in versions if each.bot.league.is_staffed_by(user)]
    listed = Student.objects.filter(
        league__in={bot.league_id for bot in staffed}, user__in={bot.owner_id for bot in staffed}
    )
    names = {(each.league_id, each.user_id): each.name for each in listed}
    return {
        each.pk: Shown(
            each, names.get((each.bot.league_id, each.bot.owner_id), ""), each.bot.league_id != league.pk
        )
        for each in versions
    }


def shown_groups(
    user: User | None, league: League, stored: Sequence[Sequence[Any]]
) -> list[list[ClosestMatch]]:
    groups = [[Member(*row) for row in group] for group in stored]
    shown = shown_versions(user, league, {pk for group in groups for each in group for pk in each[:2]})
    return [
        [
            ClosestMatch(shown.get(each.version), shown.get(each.closest), each.overlap, each.identical)
            for each in group
        ]
        for group in groups
    ]
