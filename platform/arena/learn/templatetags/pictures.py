from django import template
from django.utils.safestring import mark_safe

from tablic import Card
from tablic.viewer.cards import card_svg

register = template.Library()


@register.filter
def picture(card: Card) -> str:
    return mark_safe(card_svg(card))
