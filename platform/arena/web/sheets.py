"""CSV downloads that a spreadsheet opens as UTF-8, and in which users' text is never a formula."""

import csv
import io
from collections.abc import Iterable, Sequence

from django.http import HttpResponse

from arena.web.pages import download

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


def sheet(name: str, rows: Iterable[Sequence[object]]) -> HttpResponse:
    text = io.StringIO()
    text.write("\ufeff")  # without it, Excel reads UTF-8 as a Windows code page
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    return download(text.getvalue(), name, "text/csv; charset=utf-8")


def _as_text(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # Where the list separator is a semicolon, a cell is split there, so each part could start a formula.
    return ";".join(
        f"'{part}" if part.lstrip().startswith(_FORMULA_STARTS) else part for part in cell.split(";")
    )
