"""Makes a league's class list follow its course's members."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from arena.grades.changes import note_grades_changed
from arena.leagues.locking import lock_contents
from arena.leagues.log import log_act
from arena.leagues.models import League, Role
from arena.lti import phrases
from arena.lti.courses import Disconnected, accounts_in, lock_course
from arena.lti.models import Course, CourseMember, RowMatch
from arena.lti.people import Person
from arena.lti.roles import follow_role
from arena.roster.importing import with_derived_fields
from arena.roster.linking import put_back
from arena.roster.matching import name_words
from arena.roster.models import Student

_KEYS = ("student_id", "email")


def fits(row: Student, details: Mapping[str, str]) -> bool:
    """Says whether a row has this id or address, and neither another id nor another name."""
    has_id = row.student_id.casefold() in ("", details.get("student_id", row.student_id).casefold())
    return has_id and _has_key_and_name(row, details)


def _has_key_and_name(row: Student, details: Mapping[str, str]) -> bool:
    if not any(getattr(row, key).casefold() == details[key].casefold() for key in _KEYS if key in details):
        return False
    listed, name = name_words(vars(row)), name_words(dict(details))
    return listed <= name or bool(name and name <= listed)  # either side may leave a middle name out


def _clues(fields: Mapping[str, str]) -> Iterator[object]:
    yield from ((key, fields[key].casefold()) for key in _KEYS if fields.get(key))
    if name := name_words(dict(fields)):
        yield name


class ClassList:
    """A league's rows, and which of them the course's members have. Change it under the league's lock.

    People can edit their name, id and address in a platform, so those never give anyone a row that exists.
    """

    def __init__(self, league: League, course: Course) -> None:
        self._league = league
        self.rows = {row.pk: row for row in league.roster.select_related("user")}
        self._by_account = {row.user_id: row for row in self.rows.values() if row.user_id}
        self._holders = Counter(row.student_id.casefold() for row in self.rows.values())
        self._confirmed = {row.student_id.casefold() for row in self.rows.values() if not row.is_claimed}
        self._imported_emails = {row.folded_email for row in self.rows.values() if not row.has_claimed_email}
        self._taken = set(course.course_members.values_list("student", flat=True))
        self._by_clue: defaultdict[object, list[Student]] = defaultdict(list)
        for row in self.rows.values():
            for clue in _clues(vars(row)) if row.pk not in self._taken else ():
                self._by_clue[clue].append(row)

    def row_of_account(self, user_id: int | None) -> Student | None:
        """Finds the account's own row, unless another member of the course has it."""
        row = self._by_account.get(user_id or 0)
        return row if row and row.pk not in self._taken else None

    def _rows_like(self, details: Mapping[str, str]) -> list[Student]:
        found = dict.fromkeys(row for clue in _clues(details) for row in self._by_clue[clue])
        return [row for row in found if row.pk not in self._taken]

    def free_rows_like(self, details: Mapping[str, str]) -> list[Student]:
        """Lists the rows with this id, address or name that neither an account nor a member has."""
        return [row for row in self._rows_like(details) if not row.has_account]

    def has_joined_as(self, details: Mapping[str, str]) -> bool:
        """Says whether an account that is not linked to the course has a row with these details."""
        return any(row.has_account and _has_key_and_name(row, details) for row in self._rows_like(details))

    def enrol(self, member: CourseMember, person: Person, row: Student | None) -> Student:
        """Gives a member this row or a new one, on the list and with the platform's details."""
        row = row or Student(league=self._league, is_claimed=True)
        details = dict(person.details)
        if details.keys() & {"given_name", "family_name"}:
            details = {"given_name": "", "family_name": ""} | details
        if self._takes_id(row, claimed_id := details.get("student_id", "")):
            row.is_claimed = True
            self._holders[row.student_id.casefold()] -= 1
            self._holders[claimed_id.casefold()] += 1
        else:
            details.pop("student_id", None)
        if self._takes_email(row, details.get("email", "")):
            row.has_claimed_email = True
        else:
            details.pop("email", None)
        replaced = {name: getattr(row, name) for name in details if getattr(row, name) != details[name]}
        if row.pk:
            _keep_for_undoing(member, row, replaced)
        if not row.pk or row.links_itself or replaced:
            for name, value in details.items():
                setattr(row, name, value)
            row.links_itself = False  # an address that the platform claims must never link an account
            with_derived_fields(row).save()
        if row.dropped_at:
            put_back(row)
        if member.student_id != row.pk:
            member.student, member.claimed_details = row, {}
            member.save(update_fields=["student", "claimed_details"])
        self._taken.add(row.pk)
        return row

    def _takes_id(self, row: Student, claimed: str) -> bool:
        """Says whether a row gets the id that its student has in the platform, where they may edit it.

        Files name students by id, so an imported one goes to nobody else, and a row keeps its first. Two who
        claim one id both get it, so that no file can name either by it alone, until one changes theirs.
        """
        held = row.student_id.casefold()
        if claimed.casefold() in ("", held) or claimed.casefold() in self._confirmed:
            return False
        return not held or (row.is_claimed and self._holders[held] > 1)

    def _takes_email(self, row: Student, claimed: str) -> bool:
        """Files name students by address too, so an imported one stays, and goes to nobody else."""
        is_free = bool(claimed) and claimed.lower() not in self._imported_emails
        return is_free and (row.has_claimed_email or not row.email)


def _keep_for_undoing(member: CourseMember, row: Student, replaced: dict[str, str]) -> None:
    if member.student_id != row.pk:
        fields = {"student": row, "replaced_details": replaced}
        RowMatch.objects.update_or_create(member=member, defaults=fields)
    elif replaced and (match := standing_match(row)):
        match.replaced_details = replaced | match.replaced_details
        match.save(update_fields=["replaced_details"])


def standing_match(row: Student) -> RowMatch | None:
    """Finds the match by which a member has this row. A row that the course has added has none."""
    return RowMatch.objects.filter(student=row, member__student=row).select_related("member__course").first()


def undo_match(row: Student) -> bool:
    """Takes a row from the member who was matched to it, and gives it back its own name, id and address.

    The caller holds the league's lock. Returns False if there is no such match.
    """
    if (match := standing_match(row)) is None:
        return False
    for name, value in match.replaced_details.items():
        setattr(match.student, name, value)
    with_derived_fields(match.student).save()
    CourseMember.objects.filter(pk=match.member_id).update(student=None)
    Course.objects.filter(pk=match.member.course_id).update(list_due_at=timezone.now())  # to place them anew
    note_grades_changed(row.league_id)
    return True


@transaction.atomic
def follow_list(course: Course, people: Sequence[Person], read_at: datetime) -> None:
    """Adds, updates and drops students, and changes roles, as a list that was asked for at `read_at` says."""
    try:
        league = lock_course(course)
    except Disconnected:  # while the platform was answering
        return
    if league.archived_at:
        return
    lock_contents(league)
    class_list, enrolled = (
        ClassList(league, course),
        set(league.roster.enrolled().values_list("pk", flat=True)),
    )
    members = {each.subject: each for each in course.course_members.all()}
    accounts = accounts_in(course)
    listed = {each.subject: each for each in people if each.role}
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
            _enrol(class_list, member, person, account.pk if account else None)
    now_enrolled = set(league.roster.enrolled().values_list("pk", flat=True))
    if now_enrolled != enrolled:
        counts = {"added": len(now_enrolled - enrolled), "removed": len(enrolled - now_enrolled)}
        log_act(league, None, phrases.LIST_FOLLOWED(course=course.title, **counts))


def set_role(member: CourseMember, role: str) -> None:
    """Stores a member's role in the course. A former student is dropped, and keeps their grades."""
    if member.role != role:
        member.role = role
        member.claimed_details = {}
        member.save(update_fields=["role", "claimed_details"])
        if role != Role.PLAYER:
            Student.objects.enrolled().filter(pk=member.student_id or 0).update(dropped_at=timezone.now())


def await_match(member: CourseMember, person: Person) -> None:
    """Leaves a student without a row, and keeps what the staff need in order to choose one."""
    if member.claimed_details != person.details:
        member.claimed_details = person.details
        member.save(update_fields=["claimed_details"])


def _enrol(class_list: ClassList, member: CourseMember, person: Person, user_id: int | None) -> None:
    """Gives a student their row, unless that takes the staff's word, or their own launch to link it."""
    row = class_list.rows.get(member.student_id or 0) or class_list.row_of_account(user_id)
    if row is None and class_list.free_rows_like(person.details):
        await_match(member, person)
    elif row or not (user_id or class_list.has_joined_as(person.details)):
        class_list.enrol(member, person, row)
