"""From a file's rows to students."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from arena.roster.models import Student
from arena.roster.reading.headings import FIELDS, fields_named
from arena.roster.reading.mangled import describe_corruption
from arena.roster.reading.rows import MAX_ROWS_ABOVE, MAX_STUDENTS, Row, too_many
from arena.web.refusal import Refusal
from arena.web.text import searchable

_NAMES = ("full_name", "family_first", "given_name", "family_name")
_NOT_A_STUDENT = re.compile(
    r"(points possible|student, test|test student|(grand )?total|ukupno|svega)\b", re.I
)
_TEST_STUDENTS_LOGIN = re.compile(r"[0-9a-f]{40}")
_NAME_SUFFIX = re.compile(r"(jr|sr|ii|iii|iv|phd)\.?", re.I)


class Layout(NamedTuple):
    start: int
    """The index of the first row below the headings; 0 if there are none."""
    columns: dict[str, int]
    doubt: str = ""
    """Why the organiser has to choose the columns."""


class Listed(NamedTuple):
    row: str
    fields: dict[str, str]
    """The student's fields that the file has columns for."""


class ClassList(NamedTuple):
    students: list[Listed]
    skipped: list[Row]
    """Hidden rows, totals, titles and the like, below the headings."""


def find_layout(rows: Sequence[Row]) -> Layout:
    """Finds the heading row and its columns.

    That is the first of the top rows with the most known headings.
    """
    named = [{} if row.is_hidden else fields_named(row.cells) for row in rows[:MAX_ROWS_ABOVE]]
    at = max(range(len(named)), key=lambda index: len(named[index]))
    if not named[at]:
        doubt = _("Row %(row)s: no headings were found. Add some, such as Student id, Name and E-mail.")
        return Layout(0, {}, doubt % {"row": rows[0].number})
    columns = {field: found[0] for field, found in named[at].items()}
    for field, found in named[at].items():
        if len(found) > 1:
            first, second = (rows[at].cells[column] for column in found[:2])
            doubt = _("Row %(row)s: both “%(first)s” and “%(second)s” could be the column “%(field)s”.")
            words = {"row": rows[at].number, "first": first, "second": second, "field": FIELDS[field]}
            return Layout(at + 1, columns, doubt % words)
    return Layout(at + 1, columns)


def read_students(rows: Sequence[Row], layout: Layout) -> ClassList:
    """Parses the rows into students. Raises Refusal, naming the row, for anything that could be misread."""
    if layout.doubt:
        raise Refusal(layout.doubt, "file")
    if not layout.columns.keys() & {"student_id", "email", *_NAMES}:
        raise at_row(rows[max(layout.start - 1, 0)], _("No column holds an id, a name or an e-mail address."))
    read = read_people(rows, layout)
    _require_distinct(read.students)
    return read


def read_people(rows: Sequence[Row], layout: Layout) -> ClassList:
    """Reads whom each row below the headings names, and sets the other rows aside. Raises Refusal."""
    headings = rows[layout.start - 1].cells if layout.start else None
    read = ClassList([], [])
    for row in rows[layout.start :]:
        cells = {field: _cell(row, column) for field, column in layout.columns.items()}
        own = {field: "" if layout.columns[field] in row.merged else text for field, text in cells.items()}
        if row.is_hidden or _is_no_student(row, own, headings) or _is_canvas_test_student(cells):
            read.skipped.append(row)
            continue
        if headings and not row.is_typed and any(row.cells[len(headings) :]):
            raise at_row(
                row,
                _("It has more cells than there are headings. Put quotes around a cell with a separator."),
            )
        if swallowed := next((each for each in cells.values() if each.count("\n") > 1), ""):
            raise _too_long(row, swallowed)
        for field, text in cells.items():
            if problem := describe_corruption(text, may_be_a_date=field == "student_id" and not row.is_typed):
                raise at_row(row, problem)
        read.students.append(Listed(row.number, _checked(row, _student_fields(cells))))
        if len(read.students) > MAX_STUDENTS:
            raise too_many()
    if not read.students:
        raise at_row(rows[-1], _("There are no students below the headings."))
    return read


def identities(fields: dict[str, str]) -> list[tuple[str, str]]:
    """Lists a student's identifiers, the most reliable first. The name is used only if there is no other."""
    known = [(name, fields[name].casefold()) for name in ("student_id", "email", "login") if fields.get(name)]
    return known or [("name", f"{fields.get('given_name', '')} {fields.get('family_name', '')}".casefold())]


def at_row(row: Row | Listed, problem: str) -> Refusal:
    return Refusal(_("Row %(row)s: %(problem)s") % {"row": row[0], "problem": problem}, "file")


def _too_long(row: Row, text: str) -> Refusal:
    return at_row(row, _("“%(text)s” is too long. Is a quotation mark never closed?") % {"text": text[:60]})


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def is_summary(row: Row) -> bool:
    """Says whether a row begins as a total does, or as one that Canvas adds to its students."""
    return bool(_NOT_A_STUDENT.match(searchable(next(filter(None, row.cells), ""))))


def _is_no_student(row: Row, cells: dict[str, str], headings: list[str] | None) -> bool:
    filled = [cell for cell in row.cells if cell]
    if not any(value for field, value in cells.items() if field != "group"):
        return True
    if is_summary(row) and "@" not in cells.get("email", ""):
        return True
    if headings and (named := fields_named(row.cells)):
        if named == fields_named(headings):
            return True
        if len(named) > 1:
            raise at_row(row, _("These headings differ from the first ones. Import each table by itself."))
    # A subtitle, or a note at the foot, stands alone in the first column. An id is one word with a digit.
    is_alone = len(filled) == 1 and len(cells) > 1 and bool(row.cells[0])
    is_a_key = re.fullmatch(r"\S*[\d@]\S*", filled[0])
    return is_alone and not any(cells.get(name) for name in _NAMES) and not is_a_key


def _is_canvas_test_student(cells: dict[str, str]) -> bool:
    """Canvas lists a made-up student for its teachers' previews. It has no id, and a hash for a login."""
    if cells.get("student_id") or cells.get("email"):
        return False
    words = " ".join(cells.get(name, "") for name in _NAMES).lower().replace(",", " ").split()
    is_hash = "canvas_id" in cells and _TEST_STUDENTS_LOGIN.fullmatch(cells.get("login", ""))
    return sorted(words) == ["student", "test"] or bool(is_hash)


def _student_fields(cells: dict[str, str]) -> dict[str, str]:
    fields = {name: value for name, value in cells.items() if name not in ("full_name", "family_first")}
    for column in ("full_name", "family_first"):
        if column in cells and "given_name" not in cells:
            fields["given_name"], fields["family_name"] = _split(
                cells[column], family_first=column == "family_first"
            )
    for name in fields.keys() & {"student_id", "canvas_id", "group"}:
        fields[name] = re.sub(r"^(\d+)\.0$", r"\1", fields[name])  # as pandas writes a column with gaps
    if "email" not in fields and "@" in fields.get("login", ""):
        fields["email"] = fields["login"]
    return fields


def _split(name: str, *, family_first: bool) -> tuple[str, str]:
    """Gives the given name and the family name. A name that could be split in several ways stays whole."""
    parts, words = [part.strip() for part in name.split(",")], name.split()
    if len(parts) == 2 and not _NAME_SUFFIX.fullmatch(parts[1]):
        return parts[1], parts[0]
    if len(parts) == 1 and len(words) == 2:
        return (words[1], words[0]) if family_first else (words[0], words[1])
    return ("", name) if family_first else (name, "")


def _checked(row: Row, fields: dict[str, str]) -> dict[str, str]:
    for name, value in fields.items():
        if len(value) > getattr(Student._meta.get_field(name), "max_length", 0):
            raise _too_long(row, value)
        if name == "email" and value:
            try:
                validate_email(value)
            except ValidationError:
                raise at_row(row, _("“%(text)s” is not an e-mail address.") % {"text": value[:60]}) from None
    return {name: value.replace("\n", " ") for name, value in fields.items()}


def _require_distinct(students: Sequence[Listed]) -> None:
    are_known_by_name = all(identities(each.fields)[0][0] == "name" for each in students)
    first_seen: dict[tuple[str, str], str] = {}
    for student in students:
        for identity in identities(student.fields):
            kind = identity[0]
            if kind == "name" and not are_known_by_name:
                raise at_row(student, _("It has neither an id nor an e-mail address."))
            if identity in first_seen:
                words = {"text": student.fields.get(kind, identity[1]), "row": first_seen[identity]}
                raise at_row(student, _("“%(text)s” is repeated from row %(row)s.") % words)
            first_seen[identity] = student.row
