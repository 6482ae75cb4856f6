"""A league's calendar feed, which has its milestones beside its tournaments."""

from collections.abc import Callable, Iterator

import icalendar
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.authentication import viewer
from arena.accounts.models import User
from arena.courses.milestones.selectors import results_of
from arena.courses.roster.selectors import Person
from arena.leagues.access import visible_league
from arena.leagues.models import League
from arena.tournaments import calendar


def feed(request: HttpRequest, slug: str) -> HttpResponse:
    user = calendar.key_holder(request.GET.get("key", ""), slug) or viewer(request)
    league = visible_league(user, slug)
    content = calendar.feed(
        league, request.build_absolute_uri, _deadlines(league, user, request.build_absolute_uri)
    )
    return HttpResponse(content, content_type="text/calendar; charset=utf-8")


def _deadlines(
    league: League, user: User | None, absolute: Callable[[str], str]
) -> Iterator[icalendar.Event]:
    """Yields the reader's own deadlines, extensions included."""
    for result in results_of(
        list(league.milestones.all()), [Person(user.pk if user else None, None)]
    ).values():
        milestone, event = result.milestone, icalendar.Event()
        link = absolute(milestone.get_absolute_url())
        event.add("uid", link)
        event.add("sequence", milestone.edits)
        event.add("dtstamp", timezone.now())
        event.add("dtstart", result.deadline)
        event.add("summary", _("Deadline: %(name)s") % {"name": milestone.name})
        event.add("description", link)
        event.add("url", link)
        yield event
