"""Connects a league to a course, and says when the two next exchange their lists and grades."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.jobs.broker import tick_soon
from arena.leagues.access import organised_leagues, require_organiser
from arena.leagues.locking import lock_league, lock_league_or_none, lock_open_league
from arena.leagues.log import log_act
from arena.leagues.models import League
from arena.lti import phrases
from arena.lti.models import Course, Platform, RoleLimit, SentScore
from arena.lti.protocol.launches import Launch
from arena.web.refusal import Refusal


class Disconnected(Refusal):
    def __init__(self) -> None:
        super().__init__(_("This league is not connected to a course."))


def course_of(league: League) -> Course | None:
    return Course.objects.filter(league=league).select_related("platform").first()


def require_course(league: League) -> Course:
    if (course := course_of(league)) is None:
        raise Disconnected
    return course


def lock_course(course: Course) -> League:
    """Takes the lock of a course, which is its league's. Raises Disconnected."""
    league = lock_league_or_none(course.league_id)
    if league is None or not Course.objects.filter(pk=course.pk).exists():
        raise Disconnected
    return league


@contextmanager
def holding_course(course: Course) -> Iterator[None]:
    """Holds the course's lock for a write, in a transaction. Never ask the platform inside it."""
    with transaction.atomic():
        lock_course(course)
        yield


def courses_naming(user: User) -> QuerySet[Course]:
    """Finds the courses that have a member whom their platform signs in to this account."""
    return Course.objects.filter(
        platform__identities__user=user, course_members__subject=F("platform__identities__subject")
    )


def lock_platform(platform_id: int) -> None:
    """Keeps a platform from being removed while it gets an account or a course. It comes before a league."""
    get_object_or_404(Platform.objects.select_for_update(no_key=True), pk=platform_id)


def accounts_in(course: Course) -> dict[str, User]:
    """Gives the league's members who have linked the course's platform, by subject."""
    identities = course.platform.identities.filter(user__memberships__league=course.league_id)
    return {each.subject: each.user for each in identities.select_related("user")}


def launched_course(launch: Launch) -> Course | None:
    courses = Course.objects.filter(platform=launch.platform_id, deployment_id=launch.deployment_id)
    return courses.filter(context_id=launch.context_id).select_related("league", "platform").first()


def can_connect(league: League) -> bool:
    return not (league.is_default or league.is_rehearsal)


def connectable_leagues(user: User) -> QuerySet[League]:
    leagues = organised_leagues(user).filter(is_default=False, is_rehearsal=False, archived_at=None)
    return leagues.exclude(pk__in=Course.objects.values("league")).order_by("-pk")


@transaction.atomic
def connect(by: User, league: League, launch: Launch) -> Course:
    """Connects the course that a launch came from. Raises Refusal if either has been connected meanwhile."""
    lock_platform(launch.platform_id)
    league = lock_open_league(league.pk)
    require_organiser(by, league)
    try:
        with transaction.atomic():
            course = Course.objects.create(
                platform_id=launch.platform_id,
                deployment_id=launch.deployment_id,
                context_id=launch.context_id,
                title=launch.title,
                league=league,
                **launch.services,
            )
    except IntegrityError:
        raise Refusal(_("That league or this course has been connected meanwhile.")) from None
    League.objects.filter(pk=league.pk).update(is_course=True)
    log_act(league, by, phrases.COURSE_CONNECTED(course=course.title, platform=course.platform.name))
    tick_soon()
    return course


@transaction.atomic
def disconnect(by: User, league: League) -> None:
    """Ends the exchanges. The class list, the roles and the platform's gradebook stay as they are."""
    require_organiser(by, league)
    if course := course_of(lock_league(league.pk)):
        log_act(league, by, phrases.COURSE_DISCONNECTED(course=course.title))
        course.delete()


def forget_course(league: League) -> None:
    Course.objects.filter(league=league).delete()
    RoleLimit.objects.filter(league=league).delete()


def note_what_launch_says(course: Course, launch: Launch) -> None:
    """Stores a course's new title or services. The caller holds the league's lock."""
    said = launch.services | {"title": launch.title}
    if any(getattr(course, name) != value for name, value in said.items()):
        now = timezone.now()
        Course.objects.filter(pk=course.pk).update(**said, due_at=now, list_due_at=now)


def exchange_soon(league_id: int) -> None:
    now = timezone.now()
    resting = Course.objects.filter(league=league_id, due_at__gt=now)
    if resting.exists():  # a write would take SQLite's lock
        resting.update(due_at=now)
        tick_soon()


@transaction.atomic
def exchange_now(by: User, league: League, *, send_all_again: bool = False) -> None:
    """Reads the list and retries refused grades at once. With `send_all_again`, sends the others too."""
    course = require_course(lock_league(league.pk))
    scores, now = SentScore.objects.filter(line_item__course=course), timezone.now()
    scores.filter(has_arrived=False).update(refusals=0)
    if send_all_again:
        scores.exclude(points=None).update(has_arrived=False)
        log_act(league, by, phrases.GRADES_SENT_AGAIN(course=course.title))
    Course.objects.filter(pk=course.pk).update(due_at=now, list_due_at=now, failures=0)
    tick_soon()
