"""The lock of a series, which is taken after its league's and before any of its dates'."""

from arena.leagues.models import League
from arena.series.models import Series


def lock_series(series_id: int) -> Series:
    """Locks and reads a series' row, which guards all its dates that have not started."""
    rows = Series.objects.select_related("league").select_for_update(of=["self"], no_key=True)
    return rows.get(pk=series_id)


def lock_every_series(league: League) -> None:
    """Keeps a league's series from making or restoring a date. The caller holds the league's lock."""
    list(Series.objects.filter(league=league).select_for_update(no_key=True).order_by("pk").values_list("pk"))
