"""Creates a series' next date, at the same local time in the series' zone."""

from arena.series.kinds import dates_of
from arena.series.locking import lock_series
from arena.series.models import Repeatable, Series
from arena.series.selectors import coming_dates, usual_times


def schedule_next(series_id: int) -> None:
    """Gives the series' next date a row. Dates that have passed are left out."""
    series = lock_series(series_id)
    following = next((date for date in coming_dates(series) if not date.is_skipped), None)
    if following and not following.row:
        schedule_date(series, following.number)


def schedule_date(series: Series, number: int) -> Repeatable:
    """Makes a date's row from the series' settings and page. The caller holds the series' lock."""
    dates = dates_of(series)
    fields = series.shared_settings | dates.model.time_fields(usual_times(series, number))
    fields |= {name: getattr(series, name) for name in ("league", "repeat", "zone", "edits")}
    date: Repeatable = dates.create(fields | {"series": series, "date_number": number})
    for page in series.pages.all():
        page.copy_to(date)
    return date
