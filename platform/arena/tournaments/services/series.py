"""Keeps a series going: its next date always has a tournament, at the same hour on the organiser's clock."""

from collections.abc import Iterable

from django.utils import timezone

from arena.bots.models import Bot
from arena.tournaments.models import Entry, Series, Tournament
from arena.tournaments.selectors.series import coming_dates, usual_times
from arena.tournaments.services.notices import log
from arena.tournaments.times import local_time
from arena.translation.phrases import phrase

INHERITED = (
    *("league", "name", "format", "cycles", "rounds", "playoff", "third_place", "deals", "target", "move_ms"),
    *("bank_ms", "rated", "hidden", "zone", "round_gap", "repeat"),
    *("entry", "entries_each", "top", "house_bots"),
)


def lock_series(series_id: int) -> Series:
    """Locks and reads a series' row. Where a tournament is locked too, that comes first."""
    return Series.objects.select_for_update(no_key=True).get(pk=series_id)


def follow_settings(tournament: Tournament, *, later_dates_too: bool) -> None:
    """Starts, renames or ends the series of a saved tournament, as its settings say.

    The later dates are counted from this one only if asked, or if they repeat in another way now.
    """
    series = lock_series(tournament.series_id) if tournament.series_id else None
    if series:
        scheduled = series.tournaments.filter(status=Tournament.Status.SCHEDULED)
        differing = scheduled.exclude(repeat=tournament.repeat, zone=tournament.zone)
        differing.update(repeat=tournament.repeat, zone=tournament.zone)
    if tournament.repeat == Tournament.Repeat.NEVER:
        if series and not series.ended_at:
            Series.objects.filter(pk=series.pk).update(ended_at=timezone.now())
        return
    series, number = series or Series(league=tournament.league), tournament.date_number or 1
    if later_dates_too or (series.repeat, series.zone) != (tournament.repeat, tournament.zone):
        times = [tournament.starts_at, tournament.deadline, *tournament.later_round_times]
        series.first_times = [local_time(each, tournament.zone).isoformat() for each in times]
        series.first_number, series.repeat, series.zone = number, tournament.repeat, tournament.zone
    series.name, series.ended_at, series.edits = tournament.name, None, series.edits + 1
    series.save()
    if tournament.series_id is None:
        tournament.series, tournament.date_number = series, number
        tournament.save(update_fields=["series", "date_number"])
        change_list(tournament, added=Bot.objects.filter(entries__tournament=tournament))
    schedule_next(tournament)


def change_list(tournament: Tournament, *, added: Iterable[Bot] = (), removed: Iterable[Bot] = ()) -> None:
    """Carries a change of the organisers' list on to the dates that have no tournament yet."""
    if tournament.series and tournament.entry == Tournament.Admission.LIST:
        tournament.series.bots.add(*added)
        tournament.series.bots.remove(*removed)


def schedule_next(tournament: Tournament) -> Tournament | None:
    """Gives the series' next date a tournament, and returns it. Dates that have passed are skipped."""
    if not tournament.series_id:
        return None
    series = lock_series(tournament.series_id)
    following = next((date for date in coming_dates(series) if not date.is_skipped), None)
    return following and (following.tournament or schedule_date(series, following.number, like=tournament))


def schedule_date(series: Series, number: int, *, like: Tournament) -> Tournament:
    """Makes a date's tournament, with the settings of another. The caller holds the series' lock."""
    start, deadline, *rounds = usual_times(series, number)
    settings = {name: getattr(like, name) for name in INHERITED} | {
        "repeat": series.repeat,
        "zone": series.zone,
    }
    following = Tournament.objects.create(
        **settings,
        series=series,
        date_number=number,
        starts_at=start,
        deadline=min(deadline, start),
        round_times=[each.isoformat() for each in rounds],
        edits=series.edits,
    )
    for page in like.pages.all():
        page.copy_to(following.league, following)
    if like.entry == Tournament.Admission.LIST:
        listed = series.bots.filter(retired=False, disqualified=False).order_by("pk")
        Entry.objects.bulk_create(Entry(tournament=following, bot=bot) for bot in listed)
    log(following, phrase("Scheduled as the next of its series."))
    if local_time(start, series.zone) != series.local_times(number)[0]:
        log(following, phrase("The clocks skip its usual hour that day, so it starts %(time)s.", time=start))
    return following
