"""Recognises a cell that a spreadsheet has spoilt."""

import functools
import re

from babel.dates import get_month_names
from django.utils.translation import gettext as _

from arena.roster.reading.rows import DATE_MARK, FORMAT_MARK, FORMULA_MARK

_ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+E\+?|E\+)\d+", re.I)
_ERROR = re.compile(r"#[^\W\d][\w/.]*[!?]|#(?:N/[A-Z]|NV|Н/Д|GETTING_DATA)|#{3,}|Err:\d+")
_DAY, _MONTH, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[012])", r"(?:19|20)\d\d"
_GAP, _TIME = r"(?:[-/]|\. ?)", r"\.?(?:[ T]\d\d?:\d\d.*)?"
_DAY_AND_MONTH = f"(?:{_DAY}{_GAP}{_MONTH}|{_MONTH}{_GAP}{_DAY})"
_NUMERIC_DATE = re.compile(
    rf"(?:{_DAY_AND_MONTH}{_GAP}(?:{_YEAR}|\d\d)|{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}){_TIME}"
)
_NAMED_MONTH = re.compile(rf"(?:\d+[-./ ]+)?([^\W\d]+)(?:[-./, ]+(?:{_YEAR}|\d\d?)){{0,2}}{_TIME}")
_OFFICE_LANGUAGES = ("en", "sr_Cyrl", "sr_Latn", "hr", "sl", "hu", "de", "fr", "es", "it", "ru")


def describe_corruption(text: str, *, may_be_a_date: bool) -> str:
    """Explains how a spreadsheet corrupted a cell, or returns an empty string.

    `may_be_a_date` is for ids from CSV files.
    """
    if text.startswith(FORMULA_MARK):
        problem = _("The workbook holds no value for the formula “%(text)s”. Open it and save it again.")
    elif text.startswith(FORMAT_MARK):
        problem = _("The number %(text)s is too long, or has an unusual format. Type it again, as text.")
    elif _ERROR.fullmatch(text):
        problem = _("A cell shows the error %(text)s. Fix its formula, or type its value.")
    elif text.startswith(DATE_MARK) or _ROUNDED_NUMBER.fullmatch(text):
        problem = _("The spreadsheet has turned a cell into “%(text)s”. Type it again, as text.")
    elif may_be_a_date and _is_date(text):
        problem = _(
            "The spreadsheet has turned an id into the date “%(text)s”. "
            "Type it again as text, and save the list as xlsx."
        )
    else:
        return ""
    for mark in (DATE_MARK, FORMAT_MARK, FORMULA_MARK):
        text = text.removeprefix(mark)
    return problem % {"text": text[:60]}


def _is_date(text: str) -> bool:
    """Says whether a spreadsheet has turned an id into a date, such as Mar-12.

    MAR-12, in capitals, is a real id.
    """
    named = _NAMED_MONTH.fullmatch(text)
    if named and not text.isalpha() and not named[1].isupper():
        return named[1].lower() in _month_names()
    return bool(_NUMERIC_DATE.fullmatch(text))


@functools.cache
def _month_names() -> frozenset[str]:
    names = [
        name.lower().rstrip(".")
        for language in _OFFICE_LANGUAGES
        for width in ("abbreviated", "wide")
        for name in get_month_names(width, locale=language).values()
    ]
    return frozenset([*names, *(name[:3] for name in names), "mrz"])
