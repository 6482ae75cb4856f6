"""Reads a mark as people write it."""

import re

from django.utils.translation import gettext as _

from arena.grades.points import exact, written
from arena.web.refusal import Refusal

_NUMBER = re.compile(r"\+?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)")
_MAY_BE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_GROUPED = re.compile(
    r"[1-9][0-9]{0,2}(?:(,)[0-9]{3}\.[0-9]+|(\.)[0-9]{3},[0-9]+|(\s)[0-9]{3}(?:[.,][0-9]+)?)"
)
"""Thousands that can be read one way only. The group that matches is their separator."""
_NO_MARK = ("", "-", "–", "—")  # Moodle exports a dash


def read_mark(text: str, max_points: float) -> float | None:
    """Reads points with a decimal point or comma. A blank gives None, never 0. Raises Refusal."""
    text = text.strip()
    if text in _NO_MARK:
        return None
    words = {"text": text[:40], "most": written(max_points)}
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(next(filter(None, grouped.groups())), "")
    if not _NUMBER.fullmatch(text):
        message = _("“%(text)s” is not a mark. Write a number from 0 to %(most)s, or leave it blank.")
        raise Refusal(message % words, "points")
    if _MAY_BE_THOUSANDS.fullmatch(text) and int(re.sub("[.,]", "", text)) <= max_points:
        message = _(
            "“%(text)s” could be a fraction or thousands. Leave the separator out, or add a decimal 0."
        )
        raise Refusal(message % words, "points")
    points = float(exact(float(text.replace(",", "."))))
    if points > max_points:
        raise Refusal(_("%(text)s is more than full marks, which are %(most)s.") % words, "points")
    return points
