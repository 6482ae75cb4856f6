"""Players who are not linked to the course. Each may be a student who seems not to have joined."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.grades.changes import note_grades_changed
from arena.leagues.locking import lock_league
from arena.leagues.log import log_act
from arena.leagues.members import players
from arena.leagues.models import League, Role
from arena.lti import phrases
from arena.lti.courses import require_course
from arena.lti.models import Course
from arena.roster.selectors import CourseStudent
from arena.web.refusal import Refusal


class UnlinkedPlayer(NamedTuple):
    person: CourseStudent
    subject: str | None
    """Who they are in the platform, if they have linked their account to it."""
    is_auditor: bool


def unlinked_players(course: Course, people: Iterable[CourseStudent]) -> list[UnlinkedPlayer]:
    """Picks those of these people who could be a student of the course whose row has no account."""
    members = list(
        course.course_members.exclude(student=None).values_list("student", "student__user", "subject", "role")
    )
    linked = {row_id for row_id, *_rest in members}
    absent = {subject for _row, user_id, subject, role in members if not user_id and role == Role.PLAYER}
    unlinked = [each for each in people if each.member and each.row_id not in linked]
    if not (absent and unlinked):
        return []
    identities = course.platform.identities.filter(user__in=[each.user_id for each in unlinked])
    subjects: dict[int | None, str] = dict(identities.values_list("user", "subject"))
    auditors = set(course.auditors.values_list("user", flat=True))
    found = [UnlinkedPlayer(each, subjects.get(each.user_id), each.user_id in auditors) for each in unlinked]
    return [each for each in found if each.subject is None or each.subject in absent]


@transaction.atomic
def set_auditor(by: User, league: League, user_id: int, *, is_auditor: bool) -> None:
    """Notes that a player is no student of the course, or takes that back. Raises Refusal."""
    course = require_course(lock_league(league.pk))
    if (membership := players(league).filter(user=user_id).first()) is None:
        raise Refusal(_("They are no longer a member."))
    user = membership.user
    if is_auditor:
        has_changed = course.auditors.get_or_create(user=user)[1]
    else:
        has_changed = bool(course.auditors.filter(user=user).delete()[0])
    if has_changed:
        line = phrases.NOT_IN_THE_COURSE if is_auditor else phrases.MAY_BE_IN_THE_COURSE
        log_act(league, by, line(course=course.title), about=user)
        note_grades_changed(league.pk)
