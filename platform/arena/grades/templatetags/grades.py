"""How a course's figures are written."""

from django import template
from django.utils.formats import number_format

from arena.grades.points import written

register = template.Library()


@register.filter
def points(value: float | None) -> str:
    """Formats points, such as 10, 7.5 or 3.125, with a dash for None."""
    return "–" if value is None else number_format(written(value))


@register.filter
def percent(share: float) -> str:
    return f"{points(round(100 * share, 2))}%"


@register.filter
def chance(share: float) -> str:
    """Formats a probability as a percentage, but never as 0% or 100%."""
    whole = round(100 * share)
    return {0: "<1%", 100: ">99%"}.get(whole, f"{whole}%")
