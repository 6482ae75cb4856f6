"""A league's tournaments as an iCalendar feed."""

from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta

import icalendar
from django.core import signing
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.leagues.models import League
from arena.tournaments.models import LAST_EXTENSION, Tournament
from arena.tournaments.selectors.series import coming_dates
from arena.translation.phrases import moment

_PAST = timedelta(days=366)
_USUAL_LENGTH = timedelta(hours=1)


def feed(league: League, absolute: Callable[[str], str], other_events: Iterable[icalendar.Event]) -> bytes:
    """Writes the feed, with each series' next eight dates. `absolute` makes a path a URL."""
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//Tablic Arena//Tournaments//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", icalendar.vText(league.name))
    # RFC 5545, section 3.6, asks for at least one component, also while there is no tournament.
    calendar.add_component(icalendar.Timezone.from_tzid("UTC"))
    recent = league.tournaments.filter(starts_at__gt=timezone.now() - _PAST).annotate(**LAST_EXTENSION)
    for tournament in [*recent, *_dates_without_a_tournament(league)]:
        calendar.add_component(_event(tournament, absolute))
    for event in other_events:
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def _dates_without_a_tournament(league: League) -> Iterator[Tournament]:
    """Yields each as the tournament that it would be, unsaved."""
    for series in league.series.filter(ended_at=None):
        for date in coming_dates(series):
            if date.tournament is None:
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
    # A date stays the same event when it gets its tournament.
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


def feed_key(user: User, league: League) -> str:
    """Signs a person's id for a private league's link, since a calendar program can't sign in."""
    return _signer(league.slug).sign(str(user.pk))


def key_query(league: League, user: User | None) -> str:
    """Gives what a private league's feeds add to their address."""
    return f"?key={feed_key(user, league)}" if user and not league.is_public else ""


def key_holder(key: str, slug: str) -> User | None:
    try:
        return User.objects.filter(pk=_signer(slug).unsign(key), is_active=True).first()
    except signing.BadSignature:
        return None


def _signer(slug: str) -> signing.Signer:
    return signing.Signer(salt=f"calendar of {slug}", sep=".")
