"""Finds the evenings that a person may see, and locks one."""

from django.db.models import QuerySet
from django.http import Http404

from arena.accounts.models import User
from arena.evenings.models import Evening
from arena.leagues.access import require_open, require_organiser, visible_leagues
from arena.series.locking import lock_dates


def visible_evenings(user: User | None) -> QuerySet[Evening]:
    """Includes the deals of the day."""
    return Evening.objects.filter(league__in=visible_leagues(user)).select_related("league", "version__bot")


def may_play(user: User | None, evening: Evening) -> bool:
    if user is None:
        return evening.day is not None
    league = evening.league
    return (
        not evening.members_only
        or league.is_organised_by(user)
        or user.memberships.filter(league=league).exists()
    )


def lock_evening(evening_id: int) -> Evening:
    """Locks and reads an evening's row, with its series."""
    if locked := lock_dates(Evening.objects.filter(pk=evening_id)):
        return locked[0]
    raise Http404


def lock_as_organiser(user: User, evening: Evening) -> Evening:
    require_organiser(user, evening.league)
    evening = lock_evening(evening.pk)
    require_open(evening.league)
    return evening
