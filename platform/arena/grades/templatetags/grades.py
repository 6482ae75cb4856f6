"""How a course's figures are written."""

from django import template
from django.utils.formats import number_format

from arena.grades.points import written

register = template.Library()


@register.filter
def points(value: float | None) -> str:
    """Writes 10, 7.5 or 3.125, and a dash for none."""
    return "–" if value is None else number_format(written(value))


@register.filter
def percent(share: float) -> str:
    return f"{points(round(100 * share, 2))}%"


@register.filter
def chance(share: float) -> str:
    """Rounds a chance, but never to a certainty."""
    whole = round(100 * share)
    return {0: "<1%", 100: ">99%"}.get(whole, f"{whole}%")
