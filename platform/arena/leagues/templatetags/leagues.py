from django import template

from arena.leagues.navigation import navigation

register = template.Library()
register.simple_tag(navigation, takes_context=True, name="league_navigation")
