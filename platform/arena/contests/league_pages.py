"""What a league's own page adds to the league's frame, to joining it, and to the list of leagues."""

from typing import Any

from django.template import Context
from django.urls import reverse

from arena.accounts.authentication import viewer
from arena.accounts.models import User
from arena.contests.league_contest import LeagueContest
from arena.contests.models import Page
from arena.contests.selectors import has_applied, page_for
from arena.contests.templatetags.contests import contest_of, must_enter
from arena.leagues.models import League


def require_conditions_met(league: League, user: User) -> None:
    page_for(league).require_admitted(user)


def conditions_link(context: Context) -> dict[str, Any] | None:
    page = page_for(context["league"])
    if not page.has_conditions:
        return None
    path = reverse("entry-by-invitation", args=[page.league.invitation])
    return {"path": path, "has_applied": has_applied(viewer(context["request"]), page)}


def listed_logo(context: Context) -> dict[str, Any] | None:
    """Finds the logo of one league in the list. The first call reads those of the whole list."""
    kept = vars(context["request"])
    if "league_logos" not in kept:
        pages = Page.objects.filter(league__in=list(context["page"]), kind=LeagueContest.kind)
        pages = pages.select_related("league").defer("text", "terms")
        kept["league_logos"] = {page.league_id: page.logo_url for page in pages}
    address = kept["league_logos"].get(context["league"].pk)
    return {"logo_url": address} if address else None


def logo(page: Context) -> dict[str, Any]:
    return {"contest": contest_of(page, page["league"])}


def join_button(page: Context) -> dict[str, Any] | None:
    contest = contest_of(page, page["league"])
    if page["league"].archived_at or not must_enter(page, contest):
        return None
    return {"path": contest.path("entry"), "has_applied": has_applied(viewer(page["request"]), contest)}


def shows_about(page: Context) -> bool:
    return bool(page["organising"] or contest_of(page, page["league"]).pk)
