"""Lets the staff say which imported row a course's student is. What a platform claims only suggests one."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.grades.changes import note_grades_changed
from arena.leagues.locking import lock_contents, lock_open_league
from arena.leagues.log import log_act
from arena.leagues.models import League, Role
from arena.lti import phrases
from arena.lti.class_list import ClassList, fits
from arena.lti.courses import accounts_in, require_course
from arena.lti.models import Course, CourseMember, RowMatch
from arena.lti.people import Person
from arena.roster.linking import link
from arena.roster.models import Student
from arena.web.refusal import Refusal


class UnmatchedStudent(NamedTuple):
    member: CourseMember
    account: User | None
    rows: list[Student]
    """Those that they may be."""
    is_contested: bool
    """Another student of the course resembles one of those too."""
    suggested: Student | None

    @property
    def claimed(self) -> Student:
        """What the platform says of them, as a row that is not saved."""
        return Student(**self.member.claimed_details)


def unmatched_students(course: Course) -> list[UnmatchedStudent]:
    """Lists the students who wait for the staff to choose their row."""
    if not _waiting_members(course).exists():
        return []
    return _unmatched(course, ClassList(course.league, course))


def _waiting_members(course: Course) -> QuerySet[CourseMember]:
    return course.course_members.filter(role=Role.PLAYER, student=None).exclude(claimed_details={})


def _unmatched(course: Course, class_list: ClassList) -> list[UnmatchedStudent]:
    members = list(_waiting_members(course).order_by("pk"))
    accounts, listed = accounts_in(course), {row.user_id for row in class_list.rows.values()}
    resembled = {each: class_list.free_rows_like(each.claimed_details) for each in members}
    claims, found = Counter(row for rows in resembled.values() for row in rows), []
    undone = set(RowMatch.objects.filter(member__course=course).values_list("member", "student"))
    for member, rows in resembled.items():
        account, details = accounts.get(member.subject), member.claimed_details
        if (account and account.pk in listed) or class_list.has_joined_as(details):
            continue  # an account has their row, and that decides
        is_contested = any(claims[row] > 1 for row in rows)
        fitting = [row for row in rows if fits(row, details) and (member.pk, row.pk) not in undone]
        # Until the course's list has been read, the row's real student may be unknown here.
        is_clear = course.listed_at and not is_contested and len(fitting) == 1
        found.append(UnmatchedStudent(member, account, rows, is_contested, fitting[0] if is_clear else None))
    return found


@transaction.atomic
def match_students(by: User, league: League, chosen: Mapping[int, int | None]) -> None:
    """Gives each member, by id, the chosen row, or for None a new one: all, or none. Raises Refusal."""
    locked = _lock_accounts(require_course(league), chosen)
    league = lock_open_league(league.pk)
    course = require_course(league)
    lock_contents(league)
    row_ids = [each for each in chosen.values() if each]
    if len(set(row_ids)) < len(row_ids):
        raise Refusal(_("One row was chosen for more than one student, so nothing was matched."))
    class_list = ClassList(league, course)
    unmatched = {each.member.pk: each for each in _unmatched(course, class_list)}
    for member_id, row_id in chosen.items():
        student = unmatched.get(member_id)
        row = next((each for each in student.rows if each.pk == row_id), None) if student else None
        if student is None or (row_id and row is None) or (student.account and student.account not in locked):
            raise Refusal(_("The list has changed meanwhile, so nothing was matched. Look at it again."))
        member = student.member
        row = class_list.enrol(member, Person(member.subject, member.role, member.claimed_details), row)
        if student.account and not league.is_staffed_by(student.account):
            link(row.invitation, student.account)
    if chosen:
        line = phrases.STUDENTS_MATCHED(matched=len(row_ids), added=len(chosen) - len(row_ids))
        log_act(league, by, line)
        note_grades_changed(league.pk)


def _lock_accounts(course: Course, chosen: Mapping[int, int | None]) -> set[User]:
    subjects = course.course_members.filter(pk__in=chosen).values("subject")
    accounts = course.platform.identities.filter(subject__in=subjects).values("user")
    return set(User.objects.filter(pk__in=accounts).select_for_update(no_key=True).order_by("pk"))
