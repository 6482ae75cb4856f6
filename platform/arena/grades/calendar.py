"""A league's milestones in its calendar feed."""

from collections.abc import Callable, Iterator

import icalendar
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.grades.milestones.selectors import results_of
from arena.leagues.models import League
from arena.roster.selectors import CourseStudent


def deadlines(league: League, user: User | None, absolute: Callable[[str], str]) -> Iterator[icalendar.Event]:
    """Yields the reader's own deadlines, extensions included."""
    for result in results_of(
        list(league.milestones.all()), [CourseStudent(user.pk if user else None, None)]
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
