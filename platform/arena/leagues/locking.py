"""The league's lock. Locks are taken in one order: account, league, milestone or tournament, bot."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.http import Http404

from arena.leagues.access import require_open
from arena.leagues.models import League
from arena.web.hooks import Hook

CONTENT_LOCKS: Hook[Callable[[League], object]] = Hook()
"""Each callback locks an app's rows in a league. The highest app runs first, to keep the lock order."""


def lock_rows(rows: QuerySet[Any]) -> None:
    """Locks these rows in the order of their ids, which an `update` or a `delete` of them would not keep."""
    list(rows.select_for_update(of=["self"], no_key=True).order_by("pk").values_list("pk"))


def lock_league_or_none(league_id: int) -> League | None:
    """Locks a league's row until the transaction ends, and reads it again. None if it has been deleted."""
    return League.objects.select_for_update(no_key=True).filter(pk=league_id, deleted_at=None).first()


def lock_league(league_id: int) -> League:
    """Locks and reads a league for a request. Raises Http404 if it has been deleted."""
    if (league := lock_league_or_none(league_id)) is None:
        raise Http404
    return league


def lock_open_league(league_id: int) -> League:
    """Locks a league in order to change it. Raises Refusal if it is archived."""
    league = lock_league(league_id)
    require_open(league)
    return league


def lock_contents(league: League) -> None:
    """Locks a league's milestones, evenings, tournaments and bots. The caller holds the league's lock.

    An act on several people needs it, or the second one's rows would be locked after the first one's bots.
    """
    for lock_rows_in in reversed(list(CONTENT_LOCKS)):
        lock_rows_in(league)
