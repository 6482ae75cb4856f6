"""A league's tournaments in its calendar feed."""

from collections.abc import Callable, Iterator
from datetime import timedelta

import icalendar
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.leagues.models import League
from arena.series.selectors import coming_dates
from arena.tournaments.models import KIND, LAST_EXTENSION, Tournament
from arena.translation.phrases import moment

_PAST = timedelta(days=366)
_USUAL_LENGTH = timedelta(hours=1)


def calendar_events(
    league: League, user: User | None, absolute: Callable[[str], str]
) -> list[icalendar.Event]:
    """Lists the past year's tournaments, the coming ones, and each series' next eight dates."""
    recent = league.tournaments.filter(starts_at__gt=timezone.now() - _PAST).annotate(**LAST_EXTENSION)
    return [_event(each, absolute) for each in (*recent, *_dates_without_a_tournament(league))]


def _dates_without_a_tournament(league: League) -> Iterator[Tournament]:
    """Yields an unsaved tournament for each coming date of a series that has no row yet."""
    for series in league.series.filter(kind=KIND, ended_at=None):
        for date in coming_dates(series):
            if date.row is None:
                planned = Tournament(
                    **series.shared_settings, zone=series.zone, series=series, edits=series.edits
                )
                planned.date_number, planned.last_extension = date.number, None
                planned.starts_at, planned.deadline = date.starts_at, date.deadline
                yield planned


def _event(tournament: Tournament, absolute: Callable[[str], str]) -> icalendar.Event:
    series = absolute(reverse("series", args=[tournament.series_id])) if tournament.series_id else ""
    link, start = (
        absolute(tournament.get_absolute_url()) if tournament.pk else series,
        tournament.expected_start,
    )
    with timezone.override(tournament.zone):
        closing = gettext("Entries close %(time)s.") % {"time": moment(tournament.deadline)}
    event = icalendar.Event()
    # The UID must stay the same when the date's tournament is created.
    event.add("uid", f"{series}#{tournament.date_number}" if series else link)
    event.add("sequence", tournament.edits)
    event.add("dtstamp", timezone.now())
    event.add("dtstart", start)
    event.add("dtend", max(tournament.ended_at or start + _USUAL_LENGTH, start + timedelta(minutes=5)))
    event.add("summary", tournament.name)
    event.add("description", f"{tournament.get_format_display()}. {closing}\n{link}")
    event.add("url", link)
    event.add("status", "CANCELLED" if tournament.status == Tournament.Status.CANCELLED else "CONFIRMED")
    return event
