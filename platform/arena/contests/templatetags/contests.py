"""What a contest's page adds to the pages of its kind."""

from datetime import timedelta
from typing import Any

from django import template
from django.db.models import Model, Q
from django.utils import timezone

from arena.accounts.authentication import viewer
from arena.contests import selectors
from arena.contests.models import Application, Page
from arena.contests.selectors import announcements_of, applications_of, applications_to, page_for
from arena.leagues import calendar

register = template.Library()

_NEWEST = 3
_APPROVAL_SHOWN = timedelta(days=7)


@register.simple_tag(takes_context=True)
def contest_of(context: template.Context, contest: Model) -> Page:
    """Returns a contest's page, cached for the request."""
    found: dict[object, Page] = vars(context["request"]).setdefault("contest_pages", {})
    if contest not in found:
        found[contest] = page_for(contest)
    return found[contest]


@register.filter
def path(page: Page, route: str) -> str:
    return page.path(route)


@register.simple_tag(takes_context=True)
def feed_path(context: template.Context, page: Page) -> str:
    return page.path("announcements-feed") + calendar.key_query(page.league, viewer(context["request"]))


@register.inclusion_tag("contests/latest.html")
def latest_announcements(page: Page) -> dict[str, Any]:
    return {"contest": page, "announcements": announcements_of(page)[:_NEWEST]}


@register.inclusion_tag("contests/tools.html")
def contest_tools(page: Page) -> dict[str, Any]:
    waiting = applications_to(page).filter(state=Application.State.WAITING)
    return {"contest": page, "waiting": waiting.count()}


@register.inclusion_tag("contests/own_applications.html", takes_context=True)
def own_applications(context: template.Context, page: Page) -> dict[str, Any]:
    """Shows the reader where their applications stand."""
    user = viewer(context["request"])
    if not (user and page.pk):
        return {}
    old_news = Q(state=Application.State.APPROVED, decided_at__lt=timezone.now() - _APPROVAL_SHOWN)
    return {"applications": applications_of(user, page).exclude(old_news)}


@register.simple_tag(takes_context=True)
def has_applied(context: template.Context, page: Page) -> bool:
    return selectors.has_applied(viewer(context["request"]), page)


@register.simple_tag(takes_context=True)
def must_enter(context: template.Context, page: Page) -> bool:
    """Says whether the reader has a league's conditions still to meet."""
    user = viewer(context["request"])
    if not page.has_conditions or page.league.is_staffed_by(user):
        return False
    return user is None or page.awaits_approval_of(user) or bool(page.terms and not page.acceptance_by(user))
