"""Makes a league's class list follow its course's members."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from arena.leagues.locking import lock_league
from arena.leagues.log import log_act
from arena.leagues.models import League, Role
from arena.lti import phrases
from arena.lti.models import Course, CourseMember
from arena.lti.people import Person
from arena.lti.roles import follow_role
from arena.roster.importing import with_derived_fields
from arena.roster.linking import put_back
from arena.roster.matching import name_words
from arena.roster.models import Student

_KEYS = ("student_id", "email")


class ClassList:
    """A league's rows, and which of them the course's members have. Use it under the league's lock."""

    def __init__(self, league: League, course: Course) -> None:
        self._league = league
        self.rows = {row.pk: row for row in league.roster.select_related("user")}
        self._by_account = {row.user_id: row for row in self.rows.values() if row.user_id}
        self._ids = {row.student_id.casefold() for row in self.rows.values()}
        self._taken = set(course.course_members.values_list("student", flat=True))
        self._by_key: defaultdict[tuple[str, str], list[Student]] = defaultdict(list)
        for row in self.rows.values():
            for key in _KEYS:
                self._by_key[key, getattr(row, key).casefold()].append(row)

    def row_of_account(self, user_id: int | None) -> Student | None:
        """Finds the account's own row, unless another member of the course has it."""
        row = self._by_account.get(user_id or 0)
        return row if row and row.pk not in self._taken else None

    def lookalike(self, person: Person) -> Student | None:
        """Finds the one imported row that has the person's id or address, and no other name than theirs."""
        name = name_words(person.details)

        def could_be_theirs(row: Student) -> bool:
            listed = name_words(vars(row))  # either side may leave a middle name out
            return row.pk not in self._taken and (listed <= name or bool(name and name <= listed))

        keys = [(key, person.details[key].casefold()) for key in _KEYS if key in person.details]
        found = {row for key in keys for row in self._by_key[key] if could_be_theirs(row)}
        return found.pop() if len(found) == 1 else None

    def enrol(self, member: CourseMember, person: Person, row: Student | None) -> Student:
        """Gives a member this row or a new one, on the list and with the platform's details."""
        row = row or Student(league=self._league)
        details = dict(person.details)
        if details.keys() & {"given_name", "family_name"}:
            details = {"given_name": "", "family_name": ""} | details
        # Files name students by id, and some platforms let people edit their own.
        if row.student_id or details.get("student_id", "").casefold() in self._ids:
            details.pop("student_id", None)
        if (
            not row.pk
            or row.links_itself
            or any(getattr(row, name) != value for name, value in details.items())
        ):
            for name, value in details.items():
                setattr(row, name, value)
            row.links_itself = False  # an address that the platform claims must never link an account
            with_derived_fields(row).save()
        if row.dropped_at:
            put_back(row)
        if member.student_id != row.pk:
            member.student = row
            member.save(update_fields=["student"])
        self._ids.add(row.student_id.casefold())
        self._taken.add(row.pk)
        return row


@transaction.atomic
def follow_list(course: Course, people: Sequence[Person], read_at: datetime) -> None:
    """Adds, updates and drops students, and changes roles, as a list that was asked for at `read_at` says."""
    league = lock_league(course.league_id)
    if league.archived_at or not Course.objects.filter(pk=course.pk).exists():
        return
    class_list, enrolled = (
        ClassList(league, course),
        set(league.roster.enrolled().values_list("pk", flat=True)),
    )
    members = {each.subject: each for each in course.course_members.all()}
    identities = course.platform.identities.select_related("user")
    accounts = {each.subject: each.user for each in identities.filter(user__memberships__league=league)}
    listed = {each.subject: each for each in people if each.role}
    placed = {each.subject for each in members.values() if each.student_id}
    newcomers = [each for each in listed.values() if each.role == Role.PLAYER and each.subject not in placed]
    claims = Counter(map(class_list.lookalike, newcomers))
    for subject in [*listed, *(members.keys() - listed.keys())]:
        person = listed.get(subject) or Person(subject, "", {})
        member = members.get(subject) or course.course_members.create(subject=subject, role=person.role)
        if member.launched_at and member.launched_at > read_at:
            continue
        set_role(member, person.role)
        account = accounts.get(subject)
        if account:
            follow_role(league, member, account)
        if person.role == Role.PLAYER:
            _enrol(class_list, member, person, account.pk if account else None, claims)
    now_enrolled = set(league.roster.enrolled().values_list("pk", flat=True))
    if now_enrolled != enrolled:
        counts = {"added": len(now_enrolled - enrolled), "removed": len(enrolled - now_enrolled)}
        log_act(league, None, phrases.LIST_FOLLOWED(course=course.title, **counts))


def set_role(member: CourseMember, role: str) -> None:
    """Stores a member's role in the course. A former student is dropped, and keeps their grades."""
    if member.role != role:
        member.role = role
        member.save(update_fields=["role"])
        if role != Role.PLAYER:
            Student.objects.enrolled().filter(pk=member.student_id or 0).update(dropped_at=timezone.now())


def _enrol(
    class_list: ClassList,
    member: CourseMember,
    person: Person,
    user_id: int | None,
    claims: Counter[Student | None],
) -> None:
    """Gives a student their row, unless they play here already, and only their launch can link the two.

    `claims` counts the course's students who look like each imported row.
    """
    row = class_list.rows.get(member.student_id or 0) or class_list.row_of_account(user_id)
    if row is None:
        row = class_list.lookalike(person)
        if user_id or (row and row.user_id):
            return
        if claims[row] > 1:  # one of them would get the other's marks
            row = None
    class_list.enrol(member, person, row)
