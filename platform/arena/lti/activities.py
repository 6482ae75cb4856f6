"""What a lecturer can add to a course: a league, or one of its milestones."""

from typing import NamedTuple

from django.utils import timezone

from arena.grades.gradebook.table import Heading
from arena.grades.models import Milestone
from arena.leagues.models import League
from arena.lti.courses import holding_course
from arena.lti.models import Course, LineItem
from arena.lti.protocol.deep_linking import signed_activity
from arena.lti.protocol.http import PlatformError, PlatformSession
from arena.lti.protocol.launches import Launch
from arena.lti.protocol.services import CourseServices
from arena.lti.waiting import FramesAnswer


class Activity(NamedTuple):
    league: League
    milestone: Milestone | None = None

    @property
    def key(self) -> str:
        return f"milestone-{self.milestone.pk}" if self.milestone else f"league-{self.league.pk}"


def activities_in(league: League, *, with_milestones: bool) -> list[Activity]:
    milestones = league.milestones.all() if with_milestones else []
    return [Activity(league), *(Activity(league, each) for each in milestones)]


def answer_with(activity: Activity, course: Course, launch: Launch, launch_url: str) -> FramesAnswer:
    """Signs the chosen activity. It may ask the platform, so call it outside any transaction."""
    assert launch.deep_linking
    milestone = activity.milestone
    column = _column_to_make(course, milestone) if milestone else None
    title, milestone_id = (milestone.name, milestone.pk) if milestone else (activity.league.name, None)
    token = signed_activity(course.platform, launch, launch_url, title, milestone_id, column)
    return FramesAnswer(launch.deep_linking["deep_link_return_url"], token)


def _column_to_make(course: Course, milestone: Milestone) -> LineItem | None:
    """Describes the column that the platform should make with the activity, unless it may get one otherwise.

    Only the first choice brings one, since nothing tells the site whether an earlier activity was cancelled
    or has yet to be saved. If it was cancelled, an exchange makes the column. Once there are grades, an
    exchange would make it before the lecturer has saved the activity.
    """
    has_grades = milestone.due_at <= timezone.now() or milestone.results.exclude(override=None).exists()
    if has_grades or not milestone.points:
        return None
    key = Heading(milestone.name, milestone.points, milestone).key
    if course.line_items.filter(key=key).exists() or _platform_has(LineItem(course=course, key=key)):
        return None
    with holding_course(course):
        told = {"label": milestone.name, "maximum": milestone.points}
        item, is_first = course.line_items.get_or_create(key=key, defaults=told)
    return item if is_first else None


def _platform_has(item: LineItem) -> bool:
    """Asks the platform for a column from before the league was last connected."""
    try:
        with PlatformSession() as session:
            services = CourseServices(item.course, session)
            services.require_gradebook()
            return bool(services.find_column(item))
    except PlatformError:
        return False
