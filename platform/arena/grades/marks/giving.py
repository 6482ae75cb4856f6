"""Stores marks. Nobody replaces a mark that they have not seen."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.grades import phrases
from arena.grades.changes import note_grades_changed
from arena.grades.gradebook.awards import lock_column
from arena.grades.marks.numbers import read_mark
from arena.grades.marks.selectors import marks_of
from arena.grades.models import GradebookColumn, Mark
from arena.grades.models.gradebook import MAX_COMMENT_LENGTH
from arena.grades.points import written
from arena.leagues.log import log_act
from arena.leagues.models import MAX_REASON_LENGTH, League
from arena.leagues.notices import notify
from arena.roster.logged_names import logged_name
from arena.roster.models import Student
from arena.roster.selectors import CourseStudent, students
from arena.web.refusal import Refusal
from arena.web.text import tidy_text


class TypedMark(NamedTuple):
    student: str
    """The student's key."""
    points: str | None
    """None leaves them as they are, and likewise the comment."""
    comment: str | None
    revision: int
    """That of the mark which its sender saw."""


class MarkChange(NamedTuple):
    person: CourseStudent
    mark: Mark
    """As it is stored."""
    points: float | None
    comment: str

    @property
    def differs(self) -> bool:
        return (self.points, self.comment) != (self.mark.points, self.mark.comment)


class ChangedMeanwhile(Refusal):
    """Someone has changed these marks since the sender saw them. Nothing was saved."""

    def __init__(self, marks: Sequence[tuple[CourseStudent, Mark]]) -> None:
        super().__init__(" ".join(_describe(person, mark) for person, mark in marks))
        self.marks = marks


def _describe(person: CourseStudent, mark: Mark) -> str:
    text = _("%(giver)s has set the mark of %(student)s to %(mark)s.")
    shown = _shown(mark.points) + (f" (“{mark.comment}”)" if mark.comment else "")
    return text % {"giver": mark.given_by or _("someone"), "student": person.label, "mark": shown}


def tidy_comment(comment: str) -> str:
    return tidy_text(" ".join(comment.split()), MAX_COMMENT_LENGTH, "comment")


@transaction.atomic
def give_marks(
    by: User, column: GradebookColumn, typed: Sequence[TypedMark]
) -> list[tuple[CourseStudent, Mark]]:
    """Stores all of these marks, or none. Raises Refusal, or ChangedMeanwhile."""
    column = lock_column(column)
    people = {each.key: each for each in students(column.league)}
    if len({each.student for each in typed} & people.keys()) < len(typed):
        raise Refusal(
            _("That student is not in the gradebook, or is named twice. Reload the page."), "student"
        )
    marks = marks_of([column], [people[each.student] for each in typed])
    changes, unseen = [], []
    for each in typed:
        person, mark = people[each.student], marks[column.pk, each.student]
        points = mark.points if each.points is None else read_mark(each.points, column.most_points)
        comment = mark.comment if each.comment is None else tidy_comment(each.comment)
        change = MarkChange(person, mark, points, comment)
        changes.append(change)
        if change.differs and mark.revision != each.revision:
            unseen.append((person, mark))
    if unseen:
        raise ChangedMeanwhile(unseen)
    store_changes(by, column, [each for each in changes if each.differs])
    stored = marks_of([column], [each.person for each in changes])
    return [(each.person, stored[column.pk, each.person.key]) for each in changes]


def fingerprint(changes: Sequence[MarkChange]) -> str:
    """Hashes what a preview shows, so that an import can tell whether it still holds."""
    shown = [(each.person.key, each.mark.revision, each.points, each.comment) for each in changes]
    return hashlib.sha256(ascii(shown).encode()).hexdigest()[:16]


def store_changes(by: User, column: GradebookColumn, changes: Sequence[MarkChange]) -> None:
    """Saves and logs each change, and tells the student if they can see it. The caller holds the lock."""
    league = column.league
    accounts = User.objects.in_bulk([each.person.user_id for each in changes if each.person.member])
    for person, old, points, comment in changes:
        new = {"points": points, "comment": comment, "given_by": by, "revision": old.revision + 1}
        Mark(pk=old.pk, column=column, student_id=old.student_id, user_id=old.user_id, **new).save()
        if points == old.points:
            line = phrases.MARK_COMMENT_CHANGED(name=column.name)
        else:
            line = phrases.MARK_CHANGED(name=column.name, before=_shown(old.points), after=_shown(points))
        if account := accounts.get(person.user_id):
            log_act(league, by, line, about=account, reason=comment[:MAX_REASON_LENGTH])
        else:
            name = logged_name(person.row_id, person.label)
            log_act(league, by, phrases.ABOUT_LISTED_STUDENT(student=name, what=line))
    if column.published_at and changes:
        path = reverse("course", args=[league.slug])
        notify(league, list(accounts), phrases.YOUR_MARK_CHANGED(), title=column.name, path=path)
        note_grades_changed(league.pk)


def _shown(points: float | None) -> str:
    return "–" if points is None else written(points)


def move_marks(league: League, old: Student | User, new: Student | User) -> None:
    """Moves a student's marks to the row or account that now stands for them.

    One that it has stays, and the log keeps the other.
    """
    marks = Mark.objects.filter(column__league=league).select_related("column")
    for mark in marks.filter(**_holder(old)):
        kept = mark
        if there := marks.filter(column=mark.column_id, **_holder(new)).first():
            kept, lost = (mark, there) if _fullness(mark) > _fullness(there) else (there, mark)
            _log_merge(league, [new, old], kept, lost)
            lost.delete()
        revision = max(mark.revision, there.revision if there else 0) + 1
        marks.filter(pk=kept.pk).update(**_holder(new), revision=revision)
    note_grades_changed(league.pk)


def _fullness(mark: Mark) -> tuple[bool, bool]:
    return mark.points is not None, mark.points is None and bool(mark.comment)


def _log_merge(league: League, holders: Sequence[Student | User], kept: Mark, lost: Mark) -> None:
    if lost.points in (None, kept.points) and lost.comment in ("", kept.comment):
        return
    line = phrases.MARKS_MERGED(name=kept.column.name, kept=_shown(kept.points), lost=_shown(lost.points))
    account = next(filter(None, (each if isinstance(each, User) else each.user for each in holders)), None)
    log_act(league, None, line, about=account, reason=lost.comment[:MAX_REASON_LENGTH])


def _holder(holder: Student | User) -> dict[str, Student | User | None]:
    return (
        {"student": holder, "user": None}
        if isinstance(holder, Student)
        else {"student": None, "user": holder}
    )
