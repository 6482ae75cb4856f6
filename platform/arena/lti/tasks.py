"""The job that reads a course's members and sends its grades. It starts from the database every time."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from arena.jobs.broker import dispatch_soon
from arena.jobs.life_cycle import finishing
from arena.jobs.models import Host
from arena.jobs.steps import Moment
from arena.leagues.locking import lock_league_or_none
from arena.leagues.models import Role
from arena.lti import phrases
from arena.lti.class_list import follow_list
from arena.lti.courses import Disconnected, holding_course
from arena.lti.models import Course, Exchange
from arena.lti.protocol.http import PlatformError, PlatformSession
from arena.lti.protocol.services import CourseServices
from arena.lti.scores import retry_pause
from arena.lti.sending import send_scores
from arena.roster.reading.rows import MAX_STUDENTS

PAUSE = timedelta(minutes=15)
"""The longest time between two exchanges. A change of a grade starts one at once."""


def courses_due(now: Moment) -> QuerySet[Course]:
    under_way = Exchange.objects.filter(status__in=Exchange.UNFINISHED).values("course")
    return Course.objects.filter(due_at__lte=now, league__is_rehearsal=False).exclude(pk__in=under_way)


@transaction.atomic
def queue_exchange(course: Course) -> None:
    if not lock_league_or_none(course.league_id):
        return
    now = timezone.now()
    if Course.objects.filter(pk=course.pk, due_at__lte=now).update(due_at=now + PAUSE):
        course.exchanges.exclude(status__in=Exchange.UNFINISHED).delete()
        Exchange.objects.bulk_create([Exchange(course=course)], ignore_conflicts=True)
        dispatch_soon()


def run_exchange(exchange: Exchange, host: Host) -> None:
    with suppress(Course.DoesNotExist, Disconnected):  # the job has been deleted with its course
        _exchange(exchange)


def _exchange(exchange: Exchange) -> None:
    row = Course.objects.filter(pk=exchange.course_id)
    row.update(due_at=timezone.now() + PAUSE)  # every change up to now is in what is read next
    course = row.select_related("league", "platform").get()
    with PlatformSession() as session:
        services = CourseServices(course, session)
        if course.list_due_at <= timezone.now() and not course.league.archived_at:
            read_members(course, services)
        try:
            go_on_at, failure, failures = send_scores(course, services), None, 0
        except PlatformError as error:
            failure, failures = error.why, course.failures + 1
            go_on_at = timezone.now() + retry_pause(failures, PAUSE)
    with holding_course(course), finishing(exchange):
        row.update(grades_failure=failure, failures=failures)
        if go_on_at:
            row.filter(due_at__gt=go_on_at).update(due_at=go_on_at)


def read_members(course: Course, services: CourseServices) -> None:
    """Brings the class list up to date, or leaves it as it is and stores why."""
    row, now = Course.objects.filter(pk=course.pk), timezone.now()
    row.update(list_due_at=now + PAUSE / 2)  # sooner than the next exchange, so that it reads them too
    try:
        people = services.members()
        if not people:
            raise PlatformError(phrases.LIST_IS_EMPTY())
        if sum(each.role == Role.PLAYER for each in people) > MAX_STUDENTS:
            raise PlatformError(phrases.LIST_IS_TOO_LONG(most=MAX_STUDENTS))
    except PlatformError as error:
        row.update(list_failure=error.why)
    else:
        with transaction.atomic():  # a launch compares its own time with `listed_at`
            follow_list(course, people, now)
            row.update(listed_at=now, list_failure=None)
