"""Keeps a series going: its next date always has a tournament, at the same hour on the organiser's clock."""

from collections.abc import Collection
from typing import Any

from arena.bots.models import Bot
from arena.tournaments import phrases
from arena.tournaments.models import Entry, Series, Tournament
from arena.tournaments.selectors.series import coming_dates, open_dates, usual_times
from arena.tournaments.services.locking import lock_series, note_change
from arena.tournaments.services.notices import dismiss_entry_news, log
from arena.web.times import local_time
from tablic.tournament.plan import MAX_ENTRANTS


def schedule_next(series_id: int) -> None:
    """Gives the series' next date a tournament. Dates that have passed are left out."""
    series = lock_series(series_id)
    following = next((date for date in coming_dates(series) if not date.is_skipped), None)
    if following and not following.tournament:
        schedule_date(series, following.number)


def schedule_date(series: Series, number: int) -> Tournament:
    """Makes a date's tournament from the series' settings, page and list. The caller holds its lock."""
    date = Tournament.objects.create(
        **series.shared_settings,
        **usual_time_fields(series, number),
        league=series.league,
        repeat=series.repeat,
        zone=series.zone,
        series=series,
        date_number=number,
        edits=series.edits,
    )
    for page in series.pages.all():
        page.copy_to(date.league, date)
    if date.entry == Tournament.Admission.LIST:
        enter_listed(date, list(series.bots.order_by("pk")))
    log(date, phrases.DATE_SCHEDULED())
    if local_time(date.starts_at, series.zone) != series.local_times(number)[0]:
        text = phrases.HOUR_SKIPPED(time=date.starts_at)
        log(date, text)
    return date


def usual_time_fields(series: Series, number: int) -> dict[str, Any]:
    """Gives the times of a date that nobody has moved, as a tournament stores them."""
    start, deadline, *rounds = usual_times(series, number)
    return {
        "starts_at": start,
        "deadline": min(deadline, start),
        "round_times": [each.isoformat() for each in rounds],
    }


def change_list(
    tournament: Tournament, *, added: Collection[Bot] = (), removed: Collection[Bot] = ()
) -> None:
    """Carries a change of one date's list to its series, and to the other dates that have a tournament."""
    series = tournament.series
    if not (series and series.settings["entry"] == tournament.entry == Tournament.Admission.LIST):
        return
    series.bots.add(*added)
    series.bots.remove(*removed)
    for date in open_dates(series).filter(entry=Tournament.Admission.LIST).exclude(pk=tournament.pk):
        date.entries.filter(bot__in=removed).delete()
        enter_listed(date, added)
        note_change(date)


def enter_listed(date: Tournament, bots: Collection[Bot]) -> None:
    """Enters those of the bots that can play and are not yet in, as far as there is room."""
    entered = set(date.entries.values_list("bot", flat=True))
    new = [bot for bot in bots if not (bot.retired or bot.disqualified or bot.pk in entered)]
    new = new[: MAX_ENTRANTS - len(entered)]
    Entry.objects.bulk_create(Entry(tournament=date, bot=bot) for bot in new)
    note_entered(date, new)


def note_entered(tournament: Tournament, bots: Collection[Bot]) -> None:
    """Ends the applications of bots that have been entered, and the news that they were withdrawn."""
    for page in tournament.pages.all():
        page.note_entered(bots)
    dismiss_entry_news(tournament, bots)
