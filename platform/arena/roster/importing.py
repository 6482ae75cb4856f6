"""Brings a league's class list in line with a file. It may mark a student as dropped, but deletes nobody."""

from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from arena.accounts.models import User
from arena.leagues.locking import lock_contents, lock_open_league
from arena.leagues.log import log_act
from arena.leagues.models import League, new_invitation
from arena.roster import phrases
from arena.roster.linking import link_by_address, note_list_changed, put_back
from arena.roster.matching import match_rows, name_words
from arena.roster.models import Student
from arena.roster.reading.headings import FIELDS
from arena.roster.reading.rows import MAX_STUDENTS, too_many
from arena.roster.reading.students import ClassList
from arena.web.text import search_text, searchable

_NAME = ["given_name", "family_name"]
_READ = ["student_id", *_NAME, "email", "group", "login", "canvas_id"]
_DERIVED = ["sort_key", "search_text", "folded_email"]


class Options(NamedTuple):
    """What an import does only when it is asked to."""

    remove_absent: bool = False
    erase_blank: bool = False
    accept_corrections: bool = False


class Difference(NamedTuple):
    field: str
    old: str
    new: str

    @property
    def label(self) -> str:
        return str(FIELDS[self.field])


class StudentChange(NamedTuple):
    student: Student
    differences: list[Difference]


class Changes(NamedTuple):
    added: list[Student]
    restored: list[Student]
    """Dropped before, and in the file again."""
    changed: list[StudentChange]
    unchanged: list[Student]
    absent: list[Student]
    """On the list, but not in the file."""
    confirmed: list[Student]
    """Their id or address was known only from a learning platform so far."""


def changes_for(league: League, read: ClassList, options: Options) -> Changes:
    """Works out what an import would do, and saves nothing. Raises Refusal."""
    students = list(league.roster.select_related("user"))
    matched = match_rows(read.students, students, accept_corrections=options.accept_corrections)
    in_file = set(matched)
    absent = [each for each in students if not (each.dropped_at or each in in_file)]
    changes = Changes([], [], [], [], absent, [])
    for listed, student in zip(read.students, matched, strict=True):
        if student is None:
            changes.added.append(with_derived_fields(Student(league=league, **listed.fields)))
            continue
        if differences := _apply(student, listed.fields, erase_blank=options.erase_blank):
            changes.changed.append(StudentChange(with_derived_fields(student), differences))
        if student.dropped_at:
            changes.restored.append(student)
        elif not differences:
            changes.unchanged.append(student)
        if _confirm(student, listed.fields):
            changes.confirmed.append(student)
    _take_back_claimed_ids(changes, students)
    return changes


def _confirm(student: Student, fields: dict[str, str]) -> bool:
    """Ends the claims that a row of the file settles, without saving. Returns whether there were any."""
    before = (student.is_claimed, student.has_claimed_email)
    if fields.get("student_id") or not student.student_id:
        student.is_claimed = False
    if fields.get("email"):
        student.has_claimed_email = False
    return (student.is_claimed, student.has_claimed_email) != before


def _take_back_claimed_ids(changes: Changes, students: list[Student]) -> None:
    """Takes an id from whoever has only claimed it in a platform, once the file gives it to another."""
    given = {each.student_id.casefold() for each in [*students, *changes.added] if not each.is_claimed}
    for student in students:
        if student.is_claimed and student.student_id and student.student_id.casefold() in given:
            lost, student.student_id = Difference("student_id", student.student_id, ""), ""
            if change := next((each for each in changes.changed if each.student == student), None):
                change.differences.append(lost)
            else:
                changes.changed.append(StudentChange(student, [lost]))
            if student in changes.unchanged:
                changes.unchanged.remove(student)
            with_derived_fields(student)


def import_students(by: User, league: League, read: ClassList, options: Options) -> Changes:
    """Adds, updates, drops and restores students. A dropped one keeps their account, link and grades."""
    with transaction.atomic():
        league = lock_open_league(league.pk)
        changes = changes_for(league, read, options)
        dropped = changes.absent if options.remove_absent else []
        if len(read.students) + len(changes.absent) - len(dropped) > MAX_STUDENTS:
            raise too_many()
        Student.objects.bulk_create(changes.added)
        Student.objects.bulk_create(
            [each.student for each in changes.changed],
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=[*_READ, *_DERIVED, "invitation", "mail_failure"],
        )
        Student.objects.bulk_update(changes.confirmed, ["is_claimed", "has_claimed_email"], batch_size=200)
        Student.objects.filter(pk__in=[each.pk for each in dropped]).update(dropped_at=timezone.now())
        if changes.restored:
            lock_contents(league)
        for student in changes.restored:
            put_back(student)
        League.objects.filter(pk=league.pk).update(is_course=True)
        line = phrases.CLASS_LIST_IMPORTED(
            added=len(changes.added) + len(changes.restored),
            changed=len(changes.changed),
            removed=len(dropped),
        )
        log_act(league, by, line)
        note_list_changed(league)
    link_by_address(league)
    return changes


def _apply(student: Student, fields: dict[str, str], *, erase_blank: bool) -> list[Difference]:
    """Gives the student a row's values, without saving, and lists what that changed."""
    new = {name: value for name, value in fields.items() if name not in _NAME and (value or erase_blank)}
    # Replace the name as a whole, unless the file only repeats part of it or has it all in one cell.
    is_whole = all(fields.get(name) for name in _NAME)
    if is_whole or not name_words(fields) <= name_words(vars(student)):
        new |= {name: fields.get(name, "") for name in _NAME}
    differences = [
        Difference(name, getattr(student, name), new[name])
        for name in _READ
        if name in new and new[name] != getattr(student, name)
    ]
    if "email" in new and new["email"].lower() != student.folded_email:
        student.mail_failure = ""
        if student.mail_terms and not student.has_account:  # the old address may be someone else's
            student.invitation = new_invitation()
    for each in differences:
        setattr(student, each.field, each.new)
    return differences


def with_derived_fields(student: Student) -> Student:
    student.sort_key = searchable(f"{student.family_name} {student.given_name} {student.student_id}".strip())
    student.search_text = search_text(f"{student.name} {student.student_id} {student.email}")
    student.folded_email = student.email.lower()
    return student
