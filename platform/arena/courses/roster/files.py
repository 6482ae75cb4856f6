"""Reads a CSV or xlsx file into rows of text."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date, time
from itertools import islice
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from arena.courses.roster.headings import fields_named
from arena.web.refusal import Refusal
from bots_sandbox.limits import MIB
from bots_sandbox.text import decode_text

MOST_STUDENTS = 5000
MOST_ROWS_ABOVE = 30
"""A title and the like may take so many rows before the headings."""
DATE_MARK = "\N{CALENDAR} "
"""Starts the text of a cell that the spreadsheet holds as a date."""
_MOST_BYTES, _MOST_UNPACKED = 5 * MIB, 40 * MIB
_MOST_COLUMNS, _MOST_LINES = 60, 100_000
_SEPARATORS = ",;\t|"
_LAST_LINE = "end"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


class Row(NamedTuple):
    number: str
    """As a spreadsheet shows it. In a workbook of several sheets it has the sheet's name too."""
    cells: list[str]


def read_rows(content: bytes) -> list[Row]:
    """Gives the rows that are not empty. Raises Refusal."""
    if len(content) > _MOST_BYTES:
        raise Refusal(_("A class list can be %(most)s MiB at most.") % {"most": _MOST_BYTES // MIB}, "file")
    if content.startswith(_OLD_EXCEL):
        raise Refusal(_("This is an old or password-protected Excel file. Save it as xlsx or CSV."), "file")
    rows = _workbook_rows(content) if content.startswith(b"PK\x03\x04") else _text_rows(content)
    if not rows:
        raise Refusal(_("The file is empty."), "file")
    return rows


def too_many() -> Refusal:
    return Refusal(_("A class list can have %(most)s students at most.") % {"most": MOST_STUDENTS}, "file")


def _text_rows(content: bytes) -> list[Row]:
    try:
        text = decode_text(content)
    except UnicodeError:
        raise Refusal(_("This is neither a CSV file nor an xlsx workbook."), "file") from None
    separator = max(_SEPARATORS, key=lambda each: _fit(text[:20_000], each))
    # A quotation mark that is never closed takes in the rest of the file, and so this last line.
    reader = csv.reader(io.StringIO(f"{text}\n{_LAST_LINE}"), delimiter=separator, skipinitialspace=True)
    unclosed = _("Row %(row)s: a quotation mark is never closed.")
    try:
        *rows, last = _kept((str(number), cells) for number, cells in enumerate(reader, 1))
    except csv.Error:
        raise Refusal(unclosed % {"row": reader.line_num}, "file") from None
    if last.cells != [_LAST_LINE]:
        raise Refusal(unclosed % {"row": last.number}, "file")
    return rows


def _fit(start: str, separator: str) -> tuple[int, int]:
    """Rates a separator by the headings that it uncovers, and then by the rows that it splits."""
    rows = list(csv.reader(io.StringIO(start), delimiter=separator, skipinitialspace=True))
    headings = max((len(fields_named(row)) for row in rows[: 2 * MOST_ROWS_ABOVE]), default=0)
    return headings, len([row for row in rows if len(row) > 1])


def _workbook_rows(content: bytes) -> list[Row]:
    import openpyxl  # it takes a fifth of a second to load, which other requests are spared

    unreadable = Refusal(_("This is no xlsx workbook, or a damaged one. Save it as xlsx or CSV."), "file")
    try:
        if sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(content)).infolist()) > _MOST_UNPACKED:
            raise too_many()
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        sheets = {
            each.title: _kept(_sheet_rows(each)) for each in book.worksheets if each.sheet_state == "visible"
        }
    except Refusal:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise unreadable from None
    with_headings = {
        title: rows
        for title, rows in sheets.items()
        if any(len(fields_named(row.cells)) > 1 for row in rows[:MOST_ROWS_ABOVE])
    }
    if len(with_headings) > 1:
        return [
            Row(f"{title}!{row.number}", row.cells) for title, rows in with_headings.items() for row in rows
        ]
    return next(filter(None, (with_headings or sheets).values()), [])


def _sheet_rows(sheet: Any) -> Iterator[tuple[str, list[str]]]:
    sheet.reset_dimensions()  # some programs write them wrongly
    for number, cells in enumerate(islice(sheet.iter_rows(), _MOST_LINES), 1):
        yield str(number), [_shown(cell) for cell in cells[:_MOST_COLUMNS]]


def _shown(cell: Any) -> str:
    """Writes a cell as its spreadsheet shows it, so that an id formatted as 0007 keeps its zeros."""
    value = cell.value
    if isinstance(value, date | time):
        return f"{DATE_MARK}{value}"
    if isinstance(value, int | float) and value == int(value):
        width = len(cell.number_format) if re.fullmatch("0+", cell.number_format or "") else 0
        return str(int(value)).zfill(width)
    return "" if value is None else str(value)


def _kept(rows: Iterable[tuple[str, list[str]]]) -> list[Row]:
    kept = []
    for number, cells in rows:
        if any(tidied := [_tidy(cell) for cell in cells[:_MOST_COLUMNS]]):
            kept.append(Row(number, tidied))
        if len(kept) > MOST_STUDENTS + 10 * MOST_ROWS_ABOVE:
            raise too_many()
    return kept


def _tidy(cell: str) -> str:
    """Drops stray spaces and invisible marks, and the wrapping that keeps a number text in Excel."""
    text = re.sub(r'^="(.*)"$|^\'(?=\d)', r"\1", cell.strip())
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).split("\n"))
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines)
