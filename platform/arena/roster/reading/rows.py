"""A class list's rows of text, whatever kind of file they came from."""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from django.utils.translation import gettext as _

from arena.web.refusal import Refusal

MAX_STUDENTS = 5000
MAX_ROWS_ABOVE = 30
"""The most rows, such as a title, that may come before the headings."""
MAX_ROWS = MAX_STUDENTS + 10 * MAX_ROWS_ABOVE
MAX_COLUMNS = 60
MAX_CELL_LENGTH = 600
"""Longer than any field allows, so a cell that is truncated to this is still refused."""

DATE_MARK = "\N{CALENDAR} "
"""Starts the text of a cell that the spreadsheet holds as a date."""
FORMULA_MARK = "\N{ABACUS} "
"""Starts a formula whose value the workbook doesn't hold."""
FORMAT_MARK = "\N{INPUT SYMBOL FOR NUMBERS} "
"""Starts a number that can't be shown as it was typed, because of its format or its length."""

_KEPT_AS_TEXT = re.compile(r'^="(.*)"$|^\'(?=\d)')


class Row(NamedTuple):
    number: str
    """As a spreadsheet shows it. In a workbook of several sheets it has the sheet's name too."""
    cells: list[str]
    is_typed: bool = False
    """True if the file distinguishes text from dates, as a workbook does."""
    is_hidden: bool = False
    merged: frozenset[int] = frozenset()
    """The columns whose cell is merged with the cell above."""
    stored: Mapping[int, str] = {}
    """By column, the numbers of a workbook that their format rounds, pads or adds to."""


def too_many() -> Refusal:
    return Refusal(_("A class list can have %(most)s students at most.") % {"most": MAX_STUDENTS}, "file")


def tidy_cell(cell: str) -> str:
    """Drops stray spaces and invisible marks, and the wrapping that keeps a number text in Excel."""
    text = cell.strip()[:MAX_CELL_LENGTH]
    if not text or (text.isascii() and text.replace(".", "").isalnum()):
        return text
    text = unicodedata.normalize("NFC", _KEPT_AS_TEXT.sub(r"\1", text))
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return "\n".join(line if line.isprintable() else "".join(filter(str.isprintable, line)) for line in lines)
