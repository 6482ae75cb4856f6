"""The gradebook as a spreadsheet, and in the shapes that Moodle and Canvas import."""

import io
from collections.abc import Callable, Iterator

from django.http import HttpResponse

from arena.courses.gradebook.table import Gradebook, Row
from arena.web.pages import download
from arena.web.sheets import sheet

Lines = Iterator[list[object]]
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def _number(points: float | None) -> object:
    if points is None:
        return ""
    return int(points) if points == int(points) else points


def _listed(book: Gradebook) -> list[Row]:
    """Gives the students on the class list. Moodle refuses a whole file for one row that it can't match."""
    return [
        row
        for row in book.rows
        if row.person.student_id or row.person.email or row.person.login or row.person.name
    ]


def plain_lines(book: Gradebook) -> Lines:
    yield ["student id", "name", "email", "group", "member", *(each.name for each in book.headings), "total"]
    for row in book.rows:
        who = [
            row.person.student_id,
            row.person.name,
            row.person.email,
            row.person.group,
            row.person.member or "",
        ]
        yield [*who, *(_number(cell.points) for cell in row.cells), _number(row.total)]


def moodle_lines(book: Gradebook) -> Lines:
    """Follows Moodle's export. Its import matches on the id or the address."""
    yield ["First name", "Last name", "ID number", "Email address", *(each.name for each in book.headings)]
    for person, cells in _listed(book):
        who = [person.given_name, person.family_name, person.student_id, person.email]
        yield [*who, *(_number(cell.points) for cell in cells)]


def canvas_lines(book: Gradebook) -> Lines:
    """Follows Canvas's import, which wants these five columns first and in this order."""
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *(each.name for each in book.headings)]
    yield ["Points Possible", "", "", "", "", *(_number(each.most_points) for each in book.headings)]
    for person, cells in _listed(book):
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


EXPORTS: dict[str, Callable[[str, Gradebook], HttpResponse]] = {
    "csv": lambda name, book: sheet(f"{name}.csv", plain_lines(book)),
    "xlsx": _workbook,
    "moodle": lambda name, book: sheet(f"{name}-moodle.csv", moodle_lines(book)),
    "canvas": lambda name, book: sheet(f"{name}-canvas.csv", canvas_lines(book)),
}
