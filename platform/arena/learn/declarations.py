from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from arena.leagues.navigation import TAB_VIEWS, TABS, Tab, TabView

TABS.add(Tab("rules", pgettext_lazy("a league", "About"), 50))
TAB_VIEWS.add(TabView("rules", _("Rules and limits"), 20, tab="rules"))
