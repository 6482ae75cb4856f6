"""Tournaments that come again, at the same hour on the organiser's clock."""

from datetime import datetime
from itertools import count

from dateutil.relativedelta import relativedelta
from django.utils import timezone

from arena.tournaments.models import Entry, Tournament
from arena.tournaments.services.notices import log
from arena.tournaments.times import local_time, nearest_instant
from arena.translation.phrases import phrase

_STEPS: dict[str, relativedelta] = {
    Tournament.Repeat.DAILY: relativedelta(days=1),
    Tournament.Repeat.WEEKLY: relativedelta(weeks=1),
    Tournament.Repeat.MONTHLY: relativedelta(months=1),
}
INHERITED = (
    *("league", "name", "format", "cycles", "rounds", "playoff", "third_place", "deals", "target", "move_ms"),
    *("bank_ms", "rated", "hidden", "zone", "round_gap", "repeat", "series_times"),
    *("entry", "entries_each", "top", "house_bots"),
)


def count_series_from(tournament: Tournament) -> None:
    times = [tournament.starts_at, tournament.deadline, *tournament.later_round_times]
    tournament.series_times = [local_time(each, tournament.zone).isoformat() for each in times]


def schedule_next(tournament: Tournament) -> None:
    """Schedules the next of a series, as this one starts or is cancelled. Dates that have passed are skipped.

    Every date is counted from the first, so that neither a short month nor a skipped hour moves the rest.
    """
    if tournament.repeat == Tournament.Repeat.NEVER:
        return
    first_times = [datetime.fromisoformat(each) for each in tournament.series_times]
    first, zone, after = first_times[0], tournament.zone, max(tournament.starts_at, timezone.now())
    dates = (first + _STEPS[tournament.repeat] * steps for steps in count(1))
    local = next(each for each in dates if nearest_instant(each, zone) > after)
    start, deadline, *rounds = (nearest_instant(each + (local - first), zone) for each in first_times)
    following = Tournament.objects.create(
        **{name: getattr(tournament, name) for name in INHERITED},
        starts_at=start,
        deadline=min(deadline, start),
        round_times=[each.isoformat() for each in rounds],
    )
    for page in tournament.pages.all():
        page.copy_to(following.league, following)
    if tournament.entry == Tournament.Admission.LIST:
        kept = tournament.entries.exclude(state=Entry.State.DISQUALIFIED).order_by("id")
        Entry.objects.bulk_create(Entry(tournament=following, bot_id=entry.bot_id) for entry in kept)
    log(following, phrase("Scheduled as the next of its series."))
    if local_time(start, zone) != local:
        log(following, phrase("The clocks skip its usual hour that day, so it starts %(time)s.", time=start))
