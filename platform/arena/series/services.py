"""What organisers do to a series: move, skip or restore a date, end it, and set its seasons."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.jobs.broker import tick_soon
from arena.leagues.access import require_open, require_organiser
from arena.leagues.log import log_act
from arena.series import phrases
from arena.series.kinds import dates_of
from arena.series.locking import lock_series
from arena.series.models import ClosedSeason, Repeatable, Series
from arena.series.scheduling import schedule_date
from arena.series.selectors import coming_dates, seasons_of
from arena.web.refusal import Refusal
from arena.web.times import instant


def _lock_as_organiser(user: User, series: Series) -> Series:
    require_organiser(user, series.league)
    series = lock_series(series.pk)
    series.league.refresh_from_db()  # it may have been archived or deleted while this waited
    require_open(series.league)
    return series


def _locked_date(series: Series, number: int) -> Repeatable:
    """Finds or makes the row of a coming date, which may be a skipped one, and locks it."""
    if made := dates_of(series).all().filter(date_number=number).first():
        date: Repeatable = dates_of(series).lock(made)
        if date.is_scheduled or date.is_skipped:
            return date
    elif any(each.number == number for each in coming_dates(series)):
        return schedule_date(series, number)
    raise Refusal(gettext("That is not one of the series' coming dates."), "date")


@transaction.atomic
def move_date(user: User, series: Series, number: int, starts_at: datetime) -> None:
    """Moves one date, with its deadline and its other times. The others stay."""
    series = _lock_as_organiser(user, series)
    date = _locked_date(series, number)
    if date.is_skipped:
        raise Refusal(gettext("That date is skipped. Restore it first."), "date")
    start = instant(starts_at, series.zone, "starts_at")
    shift = start - date.starts_at
    _, deadline, *others = (each + shift for each in date.times)
    deadline = max(deadline, min(timezone.now() + timedelta(seconds=1), start))
    if shift:
        dates_of(series).move(user, date, [start, deadline, *others])


@transaction.atomic
def skip_date(user: User, series: Series, number: int) -> None:
    series = _lock_as_organiser(user, series)
    date = _locked_date(series, number)
    if date.is_scheduled:
        dates_of(series).skip(user, date)


@transaction.atomic
def restore_date(user: User, series: Series, number: int) -> None:
    """Schedules a skipped date again, with its entries and applications."""
    series = _lock_as_organiser(user, series)
    date = _locked_date(series, number)
    if date.is_scheduled:
        return
    dates_of(series).restore(user, date)
    dates_of(series).update_notices()
    tick_soon()


@transaction.atomic
def end_series(user: User, series: Series) -> None:
    """Cancels its coming dates. A date that has started goes on, and the season tables stay."""
    series = _lock_as_organiser(user, series)
    if not series.ended_at:
        series.ended_at = timezone.now()
        series.save(update_fields=["ended_at"])
        log_act(series.league, user, phrases.SERIES_ENDED(name=series.name))
    dates_of(series).end(user, dates_of(series).all())
    dates_of(series).update_notices()


@transaction.atomic
def set_points(user: User, series: Series, points: Sequence[float]) -> None:
    """Sets the points by place for the current and future seasons. Closed seasons keep their own."""
    series = _lock_as_organiser(user, series)
    if series.points == list(points):
        return
    series.points = list(points)
    series.save(update_fields=["points"])
    listed = " ".join(f"{each:g}" for each in points)
    log_act(
        series.league,
        user,
        phrases.SERIES_POINTS_SET(name=series.name, points=listed),
    )


@transaction.atomic
def start_season(user: User, series: Series) -> None:
    """Closes the season, and starts a new table for the dates that start from now on."""
    series = _lock_as_organiser(user, series)
    season = seasons_of(series)[-1]
    if not dates_of(series).played(season).exists():
        raise Refusal(gettext("This season has no result yet."))
    ClosedSeason.objects.create(series=series, number=season.number, points=series.points)
    log_act(series.league, user, phrases.SEASON_STARTED(name=series.name))
