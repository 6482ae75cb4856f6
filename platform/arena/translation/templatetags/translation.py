from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext

from arena.translation.coded_messages import translated
from arena.translation.phrases import moment, say

register = template.Library()
register.filter(say)
register.filter(translated)


@register.filter
def zoned(instant: datetime) -> str:
    """Formats a date and time in the reader's language and time zone, with the zone's name."""
    return format_html('<time class="zoned" datetime="{}">{}</time>', instant.isoformat(), moment(instant))


@register.filter
def rough(length: timedelta) -> str:
    """Writes a length of time in its one fitting unit."""
    seconds = length.total_seconds()
    if seconds < 100:
        return gettext("%(number)s s") % {"number": max(round(seconds), 1)}
    if seconds < 100 * 60:
        return gettext("%(number)s min") % {"number": round(seconds / 60)}
    return gettext("%(number)s h") % {"number": round(seconds / 3600)}


@register.filter
def is_within_a_minute(instant: datetime | None) -> bool:
    return isinstance(instant, datetime) and instant < timezone.now() + timedelta(minutes=1)
