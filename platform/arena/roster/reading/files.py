"""Reads a CSV or xlsx file into rows of text."""

import csv
import io

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from arena.roster.reading.headings import fields_named
from arena.roster.reading.rows import (
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_ROWS_ABOVE,
    Row,
    tidy_cell,
    too_many,
)
from arena.roster.reading.workbooks import read_sheets
from arena.web.refusal import Refusal
from bots_sandbox.limits import MIB
from bots_sandbox.text import decode_text, plain_text

ENCODINGS = [
    ("utf-8", gettext_lazy("Unicode (UTF-8)")),
    ("utf-16", gettext_lazy("Unicode (UTF-16)")),
    ("cp1250", gettext_lazy("Central European (Windows-1250)")),
    ("cp1251", gettext_lazy("Cyrillic (Windows-1251)")),
    ("cp1252", gettext_lazy("Western European (Windows-1252)")),
    ("cp1253", gettext_lazy("Greek (Windows-1253)")),
    ("cp1254", gettext_lazy("Turkish (Windows-1254)")),
    ("cp1257", gettext_lazy("Baltic (Windows-1257)")),
    ("iso8859-2", gettext_lazy("Central European (ISO 8859-2)")),
    ("cp852", gettext_lazy("Central European (DOS)")),
    ("cp850", gettext_lazy("Western European (DOS)")),
    ("mac-latin2", gettext_lazy("Central European (Mac)")),
    ("mac-roman", gettext_lazy("Western European (Mac)")),
]
"""The encodings that a lecturer can choose, since detection can fail on a short list."""
MAX_BYTES, MAX_LINES = 5 * MIB, 100_000
_SEPARATORS = ",;\t|"
_LAST_LINE = "end"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def read_rows(content: bytes, encoding: str = "") -> list[Row]:
    """Gives the rows that are not empty. A CSV file's encoding is detected unless given. Raises Refusal."""
    if len(content) > MAX_BYTES:
        raise Refusal(_("A class list can be %(most)s MiB at most.") % {"most": MAX_BYTES // MIB}, "file")
    if content.startswith(_OLD_EXCEL):
        raise Refusal(_("This is an old or password-protected Excel file. Save it as xlsx or CSV."), "file")
    rows = _workbook_rows(content) if is_workbook(content) else _text_rows(_decoded(content, encoding))
    if all(row.is_hidden for row in rows):
        problem = _("The file is empty, or shows nothing in its first %(count)s columns.")
        raise Refusal(problem % {"count": MAX_COLUMNS}, "file")
    return rows


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def _decoded(content: bytes, encoding: str) -> str:
    labels = dict(ENCODINGS)
    if encoding and encoding not in labels:
        raise Refusal(
            _("Choose one of these encodings: %(names)s.") % {"names": ", ".join(labels)}, "encoding"
        )
    try:
        return plain_text(content.decode(encoding)) if encoding else decode_text(content)
    except UnicodeError:
        if not encoding:
            raise Refusal(_("This is neither a CSV file nor an xlsx workbook."), "file") from None
        problem = _("The file is not in the encoding “%(name)s”. Choose another.")
        raise Refusal(problem % {"name": labels[encoding]}, "encoding") from None


def _text_rows(text: str) -> list[Row]:
    separator = max(_SEPARATORS, key=lambda each: _separator_score(text[:20_000], each))
    # A spreadsheet may write a million empty rows below the last student.
    end = text.find("\n", len(text.rstrip(f"{separator} \n")))
    text = text[:end] if end >= 0 else text
    if text.count("\n") > MAX_LINES:
        raise Refusal(_("A class list can have %(most)s lines at most.") % {"most": MAX_LINES}, "file")
    # An unclosed quotation mark swallows the rest of the file, which a missing sentinel line reveals.
    reader = csv.reader(io.StringIO(f"{text}\n{_LAST_LINE}"), delimiter=separator, skipinitialspace=True)
    unclosed, rows, filled = _("Row %(row)s: a quotation mark is never closed."), [], 0
    try:
        for number, cells in enumerate(reader, 1):
            if "".join(cells[:MAX_COLUMNS]).strip():
                if (filled := filled + 1) > MAX_ROWS:
                    raise too_many()
                rows.append(Row(str(number), [tidy_cell(cell) for cell in cells[:MAX_COLUMNS]]))
    except csv.Error:
        raise Refusal(unclosed % {"row": reader.line_num}, "file") from None
    if not rows or rows[-1].cells != [_LAST_LINE]:
        raise Refusal(unclosed % {"row": number}, "file")
    return [row for row in rows[:-1] if any(row.cells)]


def _separator_score(start: str, separator: str) -> tuple[int, int]:
    """Scores a separator: by the known headings that it yields, and then by the rows that it splits.

    `csv.Sniffer` knows no headings, so a title above them or names such as "Ilić, Ana" mislead it.
    """
    rows = list(csv.reader(io.StringIO(start), delimiter=separator, skipinitialspace=True))
    headings = max((len(fields_named(row)) for row in rows[: 2 * MAX_ROWS_ABOVE]), default=0)
    return headings, len([row for row in rows if len(row) > 1])


def _workbook_rows(content: bytes) -> list[Row]:
    sheets = read_sheets(content)
    named = {
        title: max((fields_named(row.cells) for row in rows[:MAX_ROWS_ABOVE]), key=len)
        for title, rows in sheets.items()
        if rows
    }
    # One known heading, such as an id beside the marks, counts only where it is the first sheet's too.
    first = next(iter(named.values()), None)
    titles = [title for title, fields in named.items() if len(fields) > 1]
    titles = titles or [title for title, fields in named.items() if first and fields == first]
    with_headings = {title: sheets[title] for title in titles}
    if len(with_headings) > 1:
        return [
            row._replace(number=f"{title}!{row.number}")
            for title, rows in with_headings.items()
            for row in rows
        ]
    return next(filter(None, (with_headings or sheets).values()), [])
