"""Finds the columns of a sheet of marks."""

import re
from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from arena.roster.reading.headings import FIELDS, fields_named, plain_heading
from arena.roster.reading.rows import MAX_ROWS_ABOVE, Row
from arena.roster.reading.students import Layout

SHEET_FIELDS = {
    "points": gettext_lazy("Mark"),
    "comment": gettext_lazy("Comment"),
    **FIELDS,
    "login": gettext_lazy("Username, or login in Moodle or Canvas"),
}

# A field's later lines count only where no heading from an earlier line is there.
_HEADINGS = {
    "points": [
        "mark, marks, points, point, pts, score, "
        "bodovi, bodova, broj bodova, br bodova, poeni, poena, broj poena",
        "grade, result, ocena, rezultat",
    ],
    "comment": ["comment, comments, feedback, feedback comments, note, notes, komentar, komentari, napomena"],
    "login": ["member, clan"],
}
_ENDING = re.compile(r"\s*(?:\([^(]*\)|\[[^[]*\]|/\s*\d[\d.,]*)\s*$")
"""What a heading may carry after its name: full marks, Canvas's id or Moodle's `(Real)`."""


def find_marks_layout(rows: Sequence[Row], column_name: str) -> Layout:
    """Finds the first of the top rows with the most known headings, and what its columns hold."""
    named = [{} if row.is_hidden else _fields_in(row.cells, column_name) for row in rows[:MAX_ROWS_ABOVE]]
    at = max(range(len(named)), key=lambda index: len(named[index]))
    if not named[at]:
        doubt = _("Row %(row)s: no headings were found. Add some, such as Student id and Mark.")
        return Layout(0, {}, doubt % {"row": rows[0].number})
    columns = {field: found[0] for field, found in named[at].items()}
    for field, found in named[at].items():
        if len(found) > 1:
            first, second = (rows[at].cells[column] for column in found[:2])
            doubt = _("Row %(row)s: both “%(first)s” and “%(second)s” could be the column “%(field)s”.")
            words = {"row": rows[at].number, "first": first, "second": second, "field": SHEET_FIELDS[field]}
            return Layout(at + 1, columns, doubt % words)
    return Layout(at + 1, columns)


def _fields_in(cells: Sequence[str], column_name: str) -> dict[str, list[int]]:
    found = fields_named(cells)
    taken = {column for columns in found.values() for column in columns}
    free = {at: cell[:100] for at, cell in enumerate(cells) if cell and at not in taken}

    def headed(names: Sequence[str]) -> list[int]:
        plain = {plain_heading(name) for name in names}
        whole = [at for at, cell in free.items() if plain_heading(cell) in plain]
        return whole or [at for at, cell in free.items() if plain_heading(_ENDING.sub("", cell)) in plain]

    for field, lines in _HEADINGS.items():
        choices = [[column_name]] * (field == "points") + [line.split(",") for line in lines]
        if field not in found and (columns := next(filter(None, map(headed, choices)), None)):
            found[field] = columns
            free = {at: cell for at, cell in free.items() if at not in columns}
    return found
