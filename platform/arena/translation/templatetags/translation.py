from datetime import datetime

from django import template
from django.utils.html import format_html

from arena.translation.coded_messages import translated
from arena.translation.phrases import moment, say

register = template.Library()
register.filter(say)
register.filter(translated)


@register.filter
def zoned(instant: datetime) -> str:
    """Formats a date and time in the reader's language and time zone, with the zone's name."""
    return format_html('<time class="zoned" datetime="{}">{}</time>', instant.isoformat(), moment(instant))
