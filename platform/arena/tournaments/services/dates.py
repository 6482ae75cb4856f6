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
from arena.tournaments import phrases
from arena.tournaments.models import ClosedSeason, Series, Tournament
from arena.tournaments.running.ending import call_off, call_off_dates, restore
from arena.tournaments.selectors.series import coming_dates, season_tournaments, seasons_of
from arena.tournaments.services.locking import lock, lock_series
from arena.tournaments.services.planning import edit_tournament
from arena.tournaments.services.series import schedule_date
from arena.tournaments.services.skip_notices import update_skip_notices
from arena.web.refusal import Refusal
from arena.web.times import instant


def _lock_as_organiser(user: User, series: Series) -> Series:
    require_organiser(user, series.league)
    series = lock_series(series.pk)
    series.league.refresh_from_db()  # it may have been archived or deleted while this waited
    require_open(series.league)
    return series


def _tournament_of(series: Series, number: int) -> Tournament:
    """Finds or makes the tournament of a coming date, which may be a skipped one, and locks it."""
    if made := series.tournaments.filter(date_number=number).first():
        tournament = lock(made.pk)
        if tournament.is_scheduled or tournament.is_skipped:
            return tournament
    elif any(each.number == number for each in coming_dates(series)):
        return schedule_date(series, number)
    raise Refusal(gettext("That is none of the series' coming dates."), "date")


@transaction.atomic
def move_date(user: User, series: Series, number: int, starts_at: datetime) -> None:
    """Moves one date, with its deadline and its rounds. The others stay."""
    series = _lock_as_organiser(user, series)
    tournament = _tournament_of(series, number)
    if tournament.is_skipped:
        raise Refusal(gettext("That date is skipped. Restore it first."), "date")
    start = instant(starts_at, series.zone, "starts_at")
    shift = start - tournament.starts_at
    times = {
        "starts_at": start,
        "deadline": max(tournament.deadline + shift, min(timezone.now() + timedelta(seconds=1), start)),
        "round_times": [each + shift for each in tournament.later_round_times],
    }
    if shift:
        edit_tournament(user, tournament, times, timedelta())


@transaction.atomic
def skip_date(user: User, series: Series, number: int) -> None:
    tournament = _tournament_of(_lock_as_organiser(user, series), number)
    if tournament.is_scheduled:
        call_off(tournament, phrases.CALLED_OFF(), user)


@transaction.atomic
def restore_date(user: User, series: Series, number: int) -> None:
    """Schedules a skipped date again, with its entries and applications."""
    series = _lock_as_organiser(user, series)
    tournament = _tournament_of(series, number)
    if tournament.is_scheduled:
        return
    restore(tournament, user)
    update_skip_notices(series)
    tick_soon()


@transaction.atomic
def end_series(user: User, series: Series) -> None:
    """Cancels its coming dates. A tournament that has started goes on, and the season tables stay."""
    series = _lock_as_organiser(user, series)
    if not series.ended_at:
        series.ended_at = timezone.now()
        series.save(update_fields=["ended_at"])
        log_act(series.league, user, phrases.SERIES_ENDED(name=series.name))
    call_off_dates(series.tournaments.all(), user)
    update_skip_notices(series)


@transaction.atomic
def set_points(user: User, series: Series, points: Sequence[float]) -> None:
    """Sets the points by place for this season and the next. A closed season keeps its own."""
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
    """Closes the season, and starts a new table for the tournaments that start from now on."""
    series = _lock_as_organiser(user, series)
    season = seasons_of(series)[-1]
    if not season_tournaments(series, season).exists():
        raise Refusal(gettext("This season has no result yet."))
    ClosedSeason.objects.create(series=series, number=season.number, points=series.points)
    log_act(series.league, user, phrases.SEASON_STARTED(name=series.name))
