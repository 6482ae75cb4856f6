"""How a course's figures are written."""

from django import template
from django.utils.formats import number_format

register = template.Library()


@register.filter
def points(value: float | None) -> str:
    """Writes 10, 7.5 or 7.25, and a dash for none."""
    return "–" if value is None else number_format(f"{value:.2f}".rstrip("0").rstrip("."))


@register.filter
def percent(share: float) -> str:
    return f"{points(100 * share)}%"


@register.filter
def chance(share: float) -> str:
    """Rounds a chance, but never to a certainty."""
    whole = round(100 * share)
    return {0: "<1%", 100: ">99%"}.get(whole, f"{whole}%")
