from django import template
from django.utils.formats import number_format

register = template.Library()


@register.filter
def signed(lead: float | None) -> str:
    """Writes a lead with its sign, and an average with one decimal."""
    if lead is None:
        return "–"
    size = number_format(abs(round(lead, 1)), 1) if isinstance(lead, float) else str(abs(lead))
    return ("+" if lead > 0 else "−" if lead < 0 else "") + size
