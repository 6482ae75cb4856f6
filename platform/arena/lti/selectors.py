"""What pages and the API say about a league's course."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.template import Context
from django.urls import reverse
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.leagues.attention import Concern
from arena.leagues.models import League, Role
from arena.lti.class_list import standing_match
from arena.lti.courses import can_connect, course_of
from arena.lti.matching import UnmatchedStudent, unmatched_students
from arena.lti.models import Course, Identity, Platform, SentScore
from arena.lti.scores import owed_scores, people_of
from arena.lti.unlinked_players import UnlinkedPlayer
from arena.roster.models import Student
from arena.translation.phrases import say


class CourseStatus(NamedTuple):
    course: Course
    students: int
    unlinked: int
    """Students whose row seems to be on the class list with an account, which they have yet to link."""
    unmatched: list[UnmatchedStudent]
    unlinked_players: list[UnlinkedPlayer]
    nameless: int
    arrived: int
    owed: int
    problems: list[str]


def is_offered_to(league: League) -> bool:
    return can_connect(league) and Platform.objects.exists()


def course_status(course: Course) -> CourseStatus:
    members, unmatched = course.course_members.filter(role=Role.PLAYER), unmatched_students(course)
    sent = SentScore.objects.filter(line_item__course=course, has_arrived=True).exclude(points=None)
    people = people_of(course)
    owed = owed_scores(course, people)[1]
    return CourseStatus(
        course,
        students=members.count(),
        unlinked=members.filter(student=None).count() - len(unmatched),
        unmatched=unmatched,
        unlinked_players=people.unlinked,
        nameless=members.filter(student__given_name="", student__family_name="").count(),
        arrived=sent.count()
        - sum(bool(each.sent and each.sent.has_arrived and each.sent.points is not None) for each in owed),
        owed=len(owed),
        problems=list(problems_of(course)),
    )


def problems_of(course: Course) -> Iterator[str]:
    if course.list_failure:
        yield _("The class list is not up to date. %(why)s") % {"why": say(course.list_failure)}
    if course.grades_failure:
        yield _("Grades are waiting to be sent. %(why)s") % {"why": say(course.grades_failure)}
    for item in course.line_items.filter(failure__isnull=False):
        yield _("The column %(name)s can't be made or changed. %(why)s") % {
            "name": item,
            "why": say(item.failure),
        }
    refused = SentScore.objects.filter(
        line_item__course=course, member__role=Role.PLAYER, failure__isnull=False
    )
    if count := refused.count():
        yield _("Grades that the platform has refused: %(count)s. The gradebook says why.") % {"count": count}


def concerns(league: League, user: User) -> Iterator[Concern]:
    if course := course_of(league):
        path = reverse("league-platform", args=[league.slug])
        yield from (Concern(text, path, _("Open it"), is_urgent=True) for text in problems_of(course))
        if count := len(unmatched_students(course)):
            text = _("Students of the course who wait to be matched to the class list: %(count)s.")
            yield Concern(text % {"count": count}, f"{path}#unmatched", _("Match them"))
        if count := len(people_of(course).possible_students):
            text = _("Players who are not linked to the course, and may hold back others' zeros: %(count)s.")
            yield Concern(text % {"count": count}, f"{path}#unlinked", _("See who"))


def course_panel(page: Context) -> dict[str, Any] | None:
    course = course_of(page["league"])
    return {"course": course} if course else None


def identities_panel(page: Context) -> dict[str, Any] | None:
    identities = list(Identity.objects.filter(user=page["user"].pk).select_related("platform"))
    return {"identities": identities} if identities else None


def effects_of_removal(league: League, member: User) -> Iterator[str]:
    course = course_of(league)
    if course and course.course_members.filter(student__user=member, role=Role.PLAYER).exists():
        yield _("While they are in %(course)s, its activities let them back in.") % {"course": course}


def effects_of_renewal(row: Student) -> Iterator[str]:
    if match := standing_match(row):
        text = _(
            "Their match to a student of %(course)s is undone, and the grades sent there are taken back."
        )
        yield text % {"course": match.member.course}
