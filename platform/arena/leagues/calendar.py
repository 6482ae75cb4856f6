"""A league's iCalendar feed, and the key with which a program reads a private league's feeds."""

from collections.abc import Callable, Iterable

import icalendar
from django.core import signing
from django.http import HttpRequest, HttpResponse

from arena.accounts.authentication import viewer
from arena.accounts.models import User
from arena.leagues.access import visible_league
from arena.leagues.models import League
from arena.web.hooks import Hook

CALENDAR_EVENTS: Hook[Callable[[League, User | None, Callable[[str], str]], Iterable[icalendar.Event]]] = (
    Hook()
)
"""Each callback takes the league, the reader and a path-to-URL function, and yields calendar events."""


def feed(request: HttpRequest, slug: str) -> HttpResponse:
    user = key_holder(request.GET.get("key", ""), slug) or viewer(request)
    league, calendar = visible_league(user, slug), icalendar.Calendar()
    calendar.add("prodid", "-//Tablic Arena//Tournaments//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", icalendar.vText(league.name))
    # RFC 5545, section 3.6, asks for at least one component, also while there is no event.
    calendar.add_component(icalendar.Timezone.from_tzid("UTC"))
    for events_of in CALENDAR_EVENTS:
        for event in events_of(league, user, request.build_absolute_uri):
            calendar.add_component(event)
    return HttpResponse(calendar.to_ical(), content_type="text/calendar; charset=utf-8")


def feed_key(user: User, league: League) -> str:
    """Signs a person's id for a private league's link, since a calendar program can't sign in."""
    return _signer(league.slug).sign(str(user.pk))


def key_query(league: League, user: User | None) -> str:
    """Returns the query string with the user's feed key, or an empty string for a public league."""
    return f"?key={feed_key(user, league)}" if user and not league.is_public else ""


def key_holder(key: str, slug: str) -> User | None:
    try:
        return User.objects.filter(pk=_signer(slug).unsign(key), is_active=True).first()
    except signing.BadSignature:
        return None


def _signer(slug: str) -> signing.Signer:
    return signing.Signer(salt=f"calendar of {slug}", sep=".")
