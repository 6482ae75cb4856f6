"""What organisers do to a series: move or skip a date, end it, and set its seasons."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.leagues.access import require_open, require_organiser
from arena.leagues.staff_log import log_act
from arena.tournaments.models import Series, Tournament
from arena.tournaments.running.ending import call_off
from arena.tournaments.selectors.series import coming_dates, season_count, season_tournaments
from arena.tournaments.services.locking import lock
from arena.tournaments.services.planning import edit_tournament
from arena.tournaments.services.series import lock_series, schedule_date
from arena.tournaments.times import instant
from arena.translation.phrases import phrase
from arena.web.refusal import Refusal


def _require_organiser(user: User, series: Series) -> None:
    require_organiser(user, series.league)
    require_open(series.league)


def _tournament_of(series: Series, number: int) -> Tournament:
    """Finds or makes the tournament of a coming date, and locks it."""
    if made := series.tournaments.filter(date_number=number).first():
        return lock(made.pk)
    series = lock_series(series.pk)
    dates = coming_dates(series)
    date = next((each for each in dates if each.number == number), None)
    if date is None:
        raise Refusal(gettext("That is none of the series' coming dates."), "date")
    like = next((each.tournament for each in dates if each.tournament and not each.is_skipped), None)
    return date.tournament or schedule_date(series, number, like=like or series.tournaments.latest("pk"))


@transaction.atomic
def move_date(user: User, series: Series, number: int, starts_at: datetime) -> None:
    """Moves one date, with its deadline and its rounds. The others stay."""
    _require_organiser(user, series)
    tournament = _tournament_of(series, number)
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
    _require_organiser(user, series)
    tournament = _tournament_of(series, number)
    if tournament.is_scheduled:
        call_off(tournament, phrase("An organiser called it off."), user)
    elif tournament.status != Tournament.Status.CANCELLED:
        raise Refusal(gettext("That is none of the series' coming dates."), "date")


def end_series(user: User, series: Series) -> None:
    """Cancels its coming dates. A tournament that has started goes on, and the season tables stay."""
    _require_organiser(user, series)
    if Series.objects.filter(pk=series.pk, ended_at=None).update(ended_at=timezone.now()):
        log_act(series.league, user, phrase("Ended the series %(name)s.", name=series.name))
    for each in series.tournaments.filter(status=Tournament.Status.SCHEDULED):
        with transaction.atomic():
            if (tournament := lock(each.pk)).is_scheduled:
                call_off(tournament, phrase("Its series has ended."), user)


@transaction.atomic
def set_points(user: User, series: Series, points: Sequence[float]) -> None:
    _require_organiser(user, series)
    Series.objects.filter(pk=series.pk).update(points=list(points))
    listed = " ".join(f"{each:g}" for each in points)
    log_act(
        series.league,
        user,
        phrase("Set the points of the series %(name)s to %(points)s.", name=series.name, points=listed),
    )


@transaction.atomic
def start_season(user: User, series: Series) -> None:
    """Starts a new table, for the tournaments that start from now on."""
    _require_organiser(user, series)
    series = lock_series(series.pk)
    if not season_tournaments(series, season_count(series)).exists():
        raise Refusal(gettext("This season has no result yet."))
    series.season_starts.append(timezone.now().isoformat())
    series.save(update_fields=["season_starts"])
    log_act(series.league, user, phrase("Started a new season of the series %(name)s.", name=series.name))
