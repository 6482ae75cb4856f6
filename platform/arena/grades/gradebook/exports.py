"""The gradebook as a spreadsheet, and in the shapes that Moodle and Canvas import."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

from django.http import HttpResponse

from arena.grades.gradebook.table import Gradebook
from arena.grades.points import exact
from arena.roster.selectors import CourseStudent
from arena.web.pages import download
from arena.web.sheets import sheet

Lines = Iterator[list[object]]
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_PLAIN = ["student id", "name", "email", "group", "member"]
_MOODLE_KEYS = {"ID number": "student_id", "Email address": "email", "Username": "login"}
_CANVAS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
_CANVAS_TOTALS = re.compile(r"(current|final|override) (score|points|grade|status)", re.I)
_CANVAS_ID = re.compile(r"\((\d+)\)$")


class MoodleMatch(NamedTuple):
    """Moodle matches a whole file by one column, and misfiles or refuses a row in which that is blank."""

    heading: str
    left_out: list[CourseStudent]


def moodle_match(people: Sequence[CourseStudent]) -> MoodleMatch:
    """Chooses the column that most of the class list has."""
    matches = [
        MoodleMatch(heading, [each for each in people if not (each.is_listed and getattr(each, field))])
        for heading, field in _MOODLE_KEYS.items()
    ]
    return min(matches, key=lambda match: len(match.left_out))


def _number(points: float | None) -> object:
    if points is None:
        return ""
    return int(points) if points == int(points) else float(exact(points))


def _distinct(names: Iterable[str], beside: Iterable[str]) -> list[str]:
    """Makes headings unique by numbering repeats, since an import would put both under the first."""
    taken, headings = {each.casefold() for each in beside}, []
    for name in names:
        numbered = chain([name], (f"{name} [{number}]" for number in count(2)))
        headings.append(next(each for each in numbered if each.casefold() not in taken))
        taken.add(headings[-1].casefold())
    return headings


def plain_lines(book: Gradebook) -> Lines:
    yield [*_PLAIN, *_distinct((each.name for each in book.headings), [*_PLAIN, "total"]), "total"]
    for row in book.rows:
        person = row.person
        who = [person.student_id, person.name, person.email, person.group, person.member or ""]
        yield [*who, *(_number(cell.points) for cell in row.cells), _number(row.total)]


def moodle_lines(book: Gradebook) -> Lines:
    """Yields the rows in Moodle's format, without the students whom `moodle_match` leaves out."""
    people = [row.person for row in book.rows]
    key = _MOODLE_KEYS[moodle_match(people).heading]
    columns = {"First name": "given_name", "Last name": "family_name", **_MOODLE_KEYS}
    if not any(person.login for person in people):
        del columns["Username"]
    yield [*columns, *_distinct((each.name for each in book.headings), columns)]
    for person, cells in book.rows:
        if person.is_listed and getattr(person, key):
            who = [getattr(person, field) for field in columns.values()]
            yield [*who, *(_number(cell.points) for cell in cells)]


def _for_canvas(name: str) -> str:
    """Rewrites a heading that Canvas would misread: it drops names of totals, and takes a final `(2026)` for
    an id.
    """
    return _CANVAS_ID.sub(r"[\1]", _CANVAS_TOTALS.sub(r"\1-\2", name))


def canvas_lines(book: Gradebook) -> Lines:
    """Yields the rows in Canvas's format, which needs its five columns first and in this order."""
    yield [*_CANVAS, *_distinct((_for_canvas(each.name) for each in book.headings), _CANVAS)]
    yield ["Points Possible", "", "", "", "", *(_number(each.most_points) for each in book.headings)]
    for person, cells in book.rows:
        if person.is_listed:
            name = ", ".join(filter(None, [person.family_name, person.given_name]))
            who = [name, person.canvas_id, person.student_id, person.login or person.email, person.group]
            yield [*who, *(_number(cell.points) for cell in cells)]


def _workbook(name: str, book: Gradebook) -> HttpResponse:
    import openpyxl  # it takes a fifth of a second to load, which other requests are spared

    workbook, file = openpyxl.Workbook(), io.BytesIO()
    page = workbook.worksheets[0]
    page.title, page.freeze_panes = "Gradebook", "C2"
    for row, line in enumerate(plain_lines(book), 1):
        for column, value in enumerate(line, 1):
            if isinstance(value, str) and value:
                cell = page.cell(row, column, value)
                cell.data_type, cell.number_format = "s", "@"  # never a formula, and 0007 keeps its zeros
            elif isinstance(value, int | float):
                page.cell(row, column, value)
    for letter, width in zip("ABCDE", (14, 28, 30, 10, 18), strict=True):
        page.column_dimensions[letter].width = width
    workbook.save(file)
    return download(file.getvalue(), f"{name}.xlsx", _XLSX)


FOR_PLATFORMS = ("moodle", "canvas")
"""Students see what these files hold, so they leave out columns that are not published."""
EXPORTS: dict[str, Callable[[str, Gradebook], HttpResponse]] = {
    "csv": lambda name, book: sheet(f"{name}.csv", plain_lines(book)),
    "xlsx": _workbook,
    "moodle": lambda name, book: sheet(f"{name}-moodle.csv", moodle_lines(book)),
    "canvas": lambda name, book: sheet(f"{name}-canvas.csv", canvas_lines(book)),
}
