"""A league's tournaments as an iCalendar feed."""

from collections.abc import Callable, Iterable
from datetime import timedelta

import icalendar
from django.core import signing
from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.leagues.models import League
from arena.tournaments.models import LAST_EXTENSION, Tournament
from arena.translation.phrases import moment

_PAST = timedelta(days=366)
_USUAL_LENGTH = timedelta(hours=1)


def feed(league: League, absolute: Callable[[str], str], other_events: Iterable[icalendar.Event]) -> bytes:
    """Writes the feed, with each series as far as it is scheduled. `absolute` makes a path a URL."""
    calendar, now = icalendar.Calendar(), timezone.now()
    calendar.add("prodid", "-//Tablic Arena//Tournaments//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", icalendar.vText(league.name))
    # RFC 5545, section 3.6, asks for at least one component, also while there is no tournament.
    calendar.add_component(icalendar.Timezone.from_tzid("UTC"))
    recent = league.tournaments.filter(starts_at__gt=now - _PAST)
    for tournament in recent.annotate(**LAST_EXTENSION):
        link, start = absolute(tournament.get_absolute_url()), tournament.expected_start
        with timezone.override(tournament.zone):
            closing = gettext("Entries close %(time)s.") % {"time": moment(tournament.deadline)}
        event = icalendar.Event()
        event.add("uid", link)
        event.add("sequence", tournament.edits)
        event.add("dtstamp", now)
        event.add("dtstart", start)
        event.add("dtend", max(tournament.ended_at or start + _USUAL_LENGTH, start + timedelta(minutes=5)))
        event.add("summary", tournament.name)
        event.add("description", f"{tournament.get_format_display()}. {closing}\n{link}")
        event.add("url", link)
        event.add("status", "CANCELLED" if tournament.status == Tournament.Status.CANCELLED else "CONFIRMED")
        calendar.add_component(event)
    for event in other_events:
        calendar.add_component(event)
    return bytes(calendar.to_ical())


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
