"""The locks of a series and its dates. A series is locked after its league, and before any of its dates."""

from django.db import transaction
from django.db.models import QuerySet

from arena.leagues.locking import lock_league, lock_rows
from arena.leagues.models import League
from arena.series.kinds import Row
from arena.series.models import Repeatable, Series


def lock_series(series_id: int) -> Series:
    """Locks and reads a series' row, which guards all its dates that have not started."""
    rows = Series.objects.select_related("league").select_for_update(of=["self"], no_key=True)
    return rows.get(pk=series_id)


def lock_dates(dates: QuerySet[Row]) -> list[Row]:
    """Locks and reads these events' rows, after their series, since a change to one date can reach the rest.

    An event may get a series while this waits for its row. Rolling back to a savepoint then frees the row, so
    that the series can still come first.
    """
    its_series = Series.objects.filter(pk__in=dates.values("series")).order_by("pk")
    while True:
        with transaction.atomic():
            series = {each.pk: each for each in its_series.select_for_update(no_key=True)}
            locked = list(dates.select_for_update(of=["self"], no_key=True).order_by("pk"))
            if all(date.series_id in series for date in locked if date.series_id):
                break
            transaction.set_rollback(True)
    for date in locked:
        if date.series_id:
            date.series = series[date.series_id]
    return locked


def lock_for_a_new_series(date: Repeatable) -> None:
    """Locks the league of an event that an edit may give a series, or `lock_every_series` could miss that.

    Call it before locking the event.
    """
    if not date.series_id:
        lock_league(date.league_id)


def lock_every_series(league: League) -> None:
    """Keeps a league's series from making or restoring a date. The caller holds the league's lock."""
    lock_rows(Series.objects.filter(league=league))
