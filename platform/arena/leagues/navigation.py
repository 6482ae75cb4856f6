"""A league's navigation: its tabs, the views within a tab, and the side menu of Manage.

Each app declares its own. The frame, `leagues/base.html`, finds by the route where the reader is.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from django.db import models
from django.template import Context
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from arena.web.hooks import Hook

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

MANAGE = "manage"


def for_staff(page: Context) -> bool:
    return bool(page["is_staff"])


def for_organisers(page: Context) -> bool:
    return bool(page["organising"])


@dataclass(frozen=True)
class _Destination:
    route: str
    """The name of a route that takes the league's slug."""
    label: "StrOrPromise"
    order: int
    shown: Callable[[Context], bool] = lambda page: True
    """Decides whether it is shown, from the page's context as `league_page` builds it."""
    subpages: tuple[str, ...] = ()
    """The names of other routes on which it is marked as the current one."""


@dataclass(frozen=True)
class Tab(_Destination):
    """One of a league's tabs. If it has views, it links to the first that is shown."""


@dataclass(frozen=True, kw_only=True)
class TabView(_Destination):
    tab: str
    """The route of its tab."""


class Section(models.TextChoices):
    LEAGUE = "league", _("League")
    BOTS = "bots", _("Bots")
    COURSE = "course", _("Course")


@dataclass(frozen=True, kw_only=True)
class ManagePage(_Destination):
    section: Section


TABS: Hook[Tab] = Hook()
TAB_VIEWS: Hook[TabView] = Hook()
MANAGE_PAGES: Hook[ManagePage] = Hook()

Destination = TypeVar("Destination", bound=_Destination)


class Link(NamedTuple):
    label: "StrOrPromise"
    path: str
    is_current: bool


class Navigation(NamedTuple):
    tabs: list[Link]
    views: list[Link]
    """Those of the current tab, if it has several."""
    menu: list[tuple[str, list[Link]]]
    """The side menu, by section. It is empty unless a staff member is on a Manage page."""


def navigation(page: Context) -> Navigation:
    slug, here = page["league"].slug, page["request"].resolver_match.url_name

    def shown(declared: Iterable[Destination]) -> list[Destination]:
        return sorted((each for each in declared if each.shown(page)), key=lambda each: each.order)

    def is_current(destination: _Destination) -> bool:
        return here == destination.route or here in destination.subpages

    def link(destination: _Destination) -> Link:
        return Link(destination.label, reverse(destination.route, args=[slug]), is_current(destination))

    tabs, views = shown(TABS), shown(TAB_VIEWS)
    candidates = [
        *(view.tab for view in views if is_current(view)),
        *(tab.route for tab in tabs if is_current(tab)),
        *(MANAGE for each in MANAGE_PAGES if is_current(each)),
    ]
    current = candidates[0] if candidates else None

    tab_links = []
    for tab in tabs:
        first = next((view.route for view in views if view.tab == tab.route), tab.route)
        tab_links.append(Link(tab.label, reverse(first, args=[slug]), tab.route == current))
    view_links = [link(view) for view in views if view.tab == current]
    pages = shown(MANAGE_PAGES) if MANAGE in candidates and for_staff(page) else []
    sections = [
        (section.label, [link(each) for each in pages if each.section == section]) for section in Section
    ]
    return Navigation(
        tab_links,
        view_links if len(view_links) > 1 else [],
        [(str(title), links) for title, links in sections if links],
    )
