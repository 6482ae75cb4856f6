"""Imports a sheet of marks, which is read as a class list is, and writes one to fill in."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.grades.gradebook.awards import lock_column
from arena.grades.marks.giving import MarkChange, fingerprint, store_changes, tidy_comment
from arena.grades.marks.matching import StudentFinder
from arena.grades.marks.numbers import read_mark
from arena.grades.marks.selectors import marks_of
from arena.grades.models import GradebookColumn
from arena.grades.points import exact
from arena.roster.reading.headings import fields_named, plain_heading
from arena.roster.reading.mangled import describe_corruption
from arena.roster.reading.rows import Row
from arena.roster.reading.students import Layout, at_row, is_summary, read_people
from arena.roster.selectors import CourseStudent, students
from arena.web.refusal import Refusal

_GUARDED_FORMULA = re.compile(r"(^|;)'(?=\s*[-+=@])")
"""The apostrophe with which our own sheets keep a comment from being a formula."""
_SHOWN_NUMBER = re.compile(r"[0-9]*\.?[0-9]+")


class RoundedMark(NamedTuple):
    """A workbook's mark that its cell shows as another number."""

    row: str
    shown: str
    stored: str


class SheetOutcome(NamedTuple):
    changed: list[MarkChange]
    unchanged: int
    unmarked: list[CourseStudent]
    """Those who have no mark afterwards."""
    skipped: list[Row]
    rounded: list[RoundedMark]

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.changed)


def outcome_of(
    column: GradebookColumn, rows: Sequence[Row], layout: Layout, *, erase_blank: bool
) -> SheetOutcome:
    """Works out what an import would do, and saves nothing. Raises Refusal, naming the row."""
    people = students(column.league)
    marks, finder = marks_of([column], people), StudentFinder(people)
    read = read_people(rows, _without_marks(rows, layout, column))
    headings = rows[max(layout.start - 1, 0)]
    for row in read.skipped:
        if layout.start and _heads_another_table(row, layout, headings):
            raise at_row(row, _("These headings differ from the first ones. Import each table by itself."))
        if not (row.is_hidden or is_summary(row)) and _mark_in(row, layout)[:1].isdigit():
            raise at_row(row, _("It has a mark, but names no student. Name one, or delete the row."))
    by_number = {row.number: row for row in rows}
    changes: dict[str, tuple[str, MarkChange]] = {}
    for listed in read.students:
        row = by_number[listed.row]
        points, comment = _read_cells(row, layout, headings, column)
        if points is None and not comment and not erase_blank:
            continue
        person = finder.find(listed)
        if person.key in changes:
            words = {"text": person.label, "row": changes[person.key][0]}
            raise at_row(row, _("“%(text)s” is repeated from row %(row)s.") % words)
        mark = marks[column.pk, person.key]
        if points is None and not erase_blank:
            points = mark.points
        if not comment and not (erase_blank and "comment" in layout.columns):
            comment = mark.comment
        changes[person.key] = row.number, MarkChange(person, mark, points, comment)
    changed = [change for _row, change in changes.values() if change.differs]
    after = {key: mark.points for (_column, key), mark in marks.items()}
    after |= {each.person.key: each.points for each in changed}
    unmarked = [each for each in people if after[each.key] is None]
    rounded = [each for listed in read.students if (each := _rounding_in(by_number[listed.row], layout))]
    return SheetOutcome(changed, len(read.students) - len(changed), unmarked, read.skipped, rounded)


@transaction.atomic
def import_marks(
    by: User,
    column: GradebookColumn,
    rows: Sequence[Row],
    layout: Layout,
    *,
    erase_blank: bool,
    previewed: str,
) -> SheetOutcome:
    """Stores a sheet's marks. If `previewed` is a preview's fingerprint, it stores only what that showed."""
    column = lock_column(column)
    outcome = outcome_of(column, rows, layout, erase_blank=erase_blank)
    if previewed and outcome.changed and previewed != outcome.fingerprint:
        raise Refusal(_("Marks have changed since the preview, so nothing was imported. Look at it again."))
    store_changes(by, column, outcome.changed)
    return outcome


def _without_marks(rows: Sequence[Row], layout: Layout, column: GradebookColumn) -> Layout:
    """Gives the layout of the columns that say who a student is. Raises Refusal if it is incomplete."""
    if layout.doubt:
        raise Refusal(layout.doubt, "file")
    headings = rows[max(layout.start - 1, 0)]
    if "points" not in layout.columns:
        problem = _("No column holds the marks. Give one the heading “Mark” or “%(name)s”.")
        raise at_row(headings, problem % {"name": column.name})
    who = {field: at for field, at in layout.columns.items() if field not in ("points", "comment")}
    if not who.keys() - {"group"}:
        raise at_row(headings, _("No column holds an id, a name or an e-mail address."))
    return Layout(layout.start, who)


def _heads_another_table(row: Row, layout: Layout, headings: Row) -> bool:
    """Says whether a row repeats the students' headings, but has something else where the marks were."""
    named = fields_named(row.cells)
    if row.is_hidden or not named or named != fields_named(headings.cells):
        return False
    return any(
        plain_heading(_cell(row, layout, field)[:100]) != plain_heading(_cell(headings, layout, field)[:100])
        for field in ("points", "comment")
    )


def _cell(row: Row, layout: Layout, field: str) -> str:
    at = layout.columns.get(field)
    return row.cells[at] if at is not None and at < len(row.cells) else ""


def _mark_in(row: Row, layout: Layout) -> str:
    """Gives the number that a cell holds, as the workbook's own sums use it, however the cell shows it."""
    return row.stored.get(layout.columns["points"]) or _cell(row, layout, "points")


def _rounding_in(row: Row, layout: Layout) -> RoundedMark | None:
    shown, stored = _cell(row, layout, "points"), row.stored.get(layout.columns["points"])
    if stored is None:
        return None
    number = _SHOWN_NUMBER.search(shown)
    is_same = exact(float(number[0]) if number else 0) == exact(float(stored))
    return None if is_same else RoundedMark(row.number, shown, stored)


def _read_cells(row: Row, layout: Layout, headings: Row, column: GradebookColumn) -> tuple[float | None, str]:
    points, comment = _mark_in(row, layout), _cell(row, layout, "comment")
    for text in (points, comment):
        if problem := describe_corruption(text, may_be_a_date=False):
            raise at_row(row, problem)
    if _is_split_at_its_comma(row, layout, headings):
        problem = _("The mark may be “%(whole)s,%(decimals)s”, split at its comma. Put quotes around it.")
        raise at_row(row, problem % {"whole": points, "decimals": row.cells[layout.columns["points"] + 1]})
    try:
        return read_mark(points, column.most_points), tidy_comment(_GUARDED_FORMULA.sub(r"\1", comment))
    except Refusal as refusal:
        raise at_row(row, str(refusal)) from None


def _is_split_at_its_comma(row: Row, layout: Layout, headings: Row) -> bool:
    """Says whether digits follow a whole mark where none belong: as the comment, or in a row too long."""
    at = layout.columns["points"]
    pair = row.cells[at : at + 2]
    is_out_of_place = layout.columns.get("comment") == at + 1 or len(row.cells) > len(headings.cells)
    return not row.is_typed and len(pair) == 2 and all(map(str.isdigit, pair)) and is_out_of_place


def sheet_lines(column: GradebookColumn, people: Sequence[CourseStudent]) -> Iterator[list[object]]:
    marks = marks_of([column], people)
    yield ["student id", "name", "email", "group", "member", "mark", "comment"]
    for person in people:
        mark = marks[column.pk, person.key]
        points = "" if mark.points is None else exact(mark.points)
        yield [
            person.student_id,
            person.name,
            person.email,
            person.group,
            person.member or "",
            points,
            mark.comment,
        ]
