"""Brings a league's class list in line with a file."""

from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.courses.models import Student
from arena.courses.roster.files import MOST_STUDENTS, too_many
from arena.courses.roster.linking import link_by_address
from arena.courses.roster.reading import ClassList, Listed, identities
from arena.leagues.access import require_open
from arena.leagues.models import League
from arena.leagues.staff_log import log_act
from arena.translation.phrases import phrase
from arena.web.refusal import Refusal
from arena.web.text import search_text, searchable

_READ = ["student_id", "given_name", "family_name", "email", "group", "login", "canvas_id"]


class Changes(NamedTuple):
    added: list[Student]
    changed: list[Student]
    unchanged: list[Student]
    absent: list[Student]
    """On the list, but not in the file."""


def changes_for(league: League, read: ClassList) -> Changes:
    """Works out what an import would do, and saves nothing."""
    present = {student.pk: student for student in league.roster.select_related("user")}
    known = {identity: each for each in present.values() for identity in identities(_fields_of(each))}
    changes = Changes([], [], [], [])
    for listed in read.students:
        student = _same_person(listed, known)
        if student is None:
            changes.added.append(_filled(Student(league=league), listed))
        elif present.pop(student.pk, None) is None:
            message = _("Row %(row)s: this is %(name)s of the class list, and so is an earlier row.")
            raise Refusal(message % {"row": listed.row, "name": student.label}, "file")
        elif listed.fields.items() <= _fields_of(student).items():
            changes.unchanged.append(student)
        else:
            changes.changed.append(_filled(student, listed))
    changes.absent.extend(present.values())
    return changes


def import_students(by: User, league: League, read: ClassList, *, remove_absent: bool = False) -> Changes:
    """Adds and updates rows. Removing a row leaves its member in the league."""
    with transaction.atomic():
        require_open(League.objects.select_for_update(no_key=True).get(pk=league.pk))
        changes = changes_for(league, read)
        removed = changes.absent if remove_absent else []
        if len(read.students) + len(changes.absent) - len(removed) > MOST_STUDENTS:
            raise too_many()
        Student.objects.filter(pk__in=[each.pk for each in removed]).delete()
        Student.objects.bulk_create(changes.added)
        derived = ["sort_key", "search_text", "folded_email"]
        Student.objects.bulk_create(
            changes.changed, update_conflicts=True, unique_fields=["id"], update_fields=[*_READ, *derived]
        )
        League.objects.filter(pk=league.pk).update(is_course=True)
        line = phrase(
            "Imported the class list: %(added)s added, %(changed)s changed, %(removed)s removed.",
            added=len(changes.added),
            changed=len(changes.changed),
            removed=len(removed),
        )
        log_act(league, by, line)
    link_by_address(league)
    return changes


def _fields_of(student: Student) -> dict[str, str]:
    return {name: getattr(student, name) for name in _READ}


def _same_person(listed: Listed, known: dict[tuple[str, str], Student]) -> Student | None:
    """Goes by the id, and then by the address, so that a corrected id keeps its row and its link."""
    return next((known[identity] for identity in identities(listed.fields) if identity in known), None)


def _filled(student: Student, listed: Listed) -> Student:
    for name, value in listed.fields.items():
        setattr(student, name, value)
    student.sort_key = searchable(f"{student.family_name} {student.given_name} {student.student_id}")
    student.search_text = search_text(f"{student.name} {student.student_id} {student.email}")
    student.folded_email = student.email.lower()
    return student
