"""Filters that write a tournament's figures."""

from datetime import timedelta
from typing import Any

from django import template
from django.utils import timezone
from django.utils.translation import gettext

from arena.tournaments.figures import fraction

register = template.Library()

register.filter(fraction)


@register.filter
def rough(length: timedelta) -> str:
    seconds = length.total_seconds()
    if seconds < 100:
        return gettext("%(number)s s") % {"number": max(round(seconds), 1)}
    if seconds < 100 * 60:
        return gettext("%(number)s min") % {"number": round(seconds / 60)}
    return gettext("%(number)s h") % {"number": round(seconds / 3600)}


@register.filter
def seconds_until(moment: Any) -> int:
    """By the server's clock, since a reader's may be wrong."""
    return max(round((moment - timezone.now()).total_seconds()), 0)
