from django import template

from arena.leagues.navigation import Navigation, navigation

register = template.Library()


@register.simple_tag(takes_context=True)
def league_navigation(context: template.Context) -> Navigation:
    return navigation(context)
