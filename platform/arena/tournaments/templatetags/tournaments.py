"""Filters that write a tournament's figures."""

from typing import Any

from django import template
from django.utils import timezone

from arena.tournaments.figures import fraction

register = template.Library()

register.filter(fraction)


@register.filter
def seconds_until(moment: Any) -> int:
    """Counts the seconds until a time by the server's clock, since a reader's may be wrong."""
    return max(round((moment - timezone.now()).total_seconds()), 0)
