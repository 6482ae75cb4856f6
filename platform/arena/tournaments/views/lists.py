"""Lists of tournaments, and their calendar."""

from typing import Any

from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from arena.accounts.authentication import viewer
from arena.leagues import calendar
from arena.leagues.access import organised_leagues, visible_league
from arena.leagues.views import league_page
from arena.tournaments.access import visible_tournaments
from arena.tournaments.models import LAST_EXTENSION, Tournament
from arena.tournaments.selectors.series import cancelled_ahead
from arena.tournaments.selectors.trophies import with_winners
from arena.web.pages import page_of

_CALLED_OFF_SHOWN = 50


def every_league(request: HttpRequest) -> HttpResponse:
    user = viewer(request)
    context = _lists(request, visible_tournaments(user)) | {"organised": organised_leagues(user)}
    return render(request, "tournaments/list.html", context)


def one_league(request: HttpRequest, slug: str) -> HttpResponse:
    user = viewer(request)
    league = visible_league(user, slug)
    key = calendar.key_query(league, user)
    return league_page(
        request,
        "tournaments/league.html",
        league,
        feed=request.build_absolute_uri(reverse("tournament-calendar", args=[slug]) + key),
        **_lists(request, league.tournaments.all()),
    )


def _lists(request: HttpRequest, tournaments: QuerySet[Tournament]) -> dict[str, Any]:
    tournaments = tournaments.annotate(**LAST_EXTENSION)
    by_start = tournaments.annotate(entered=Count("entries")).order_by("starts_at", "pk")
    past = tournaments.exclude(status__in=Tournament.UNFINISHED).exclude(cancelled_ahead())
    return {
        "live": by_start.filter(status__in=Tournament.LIVE),
        "coming": by_start.filter(status=Tournament.Status.SCHEDULED),
        "called_off": by_start.filter(cancelled_ahead()).select_related("series")[:_CALLED_OFF_SHOWN],
        "page": page_of(request, with_winners(past.order_by("-ended_at", "-pk")), 20),
    }
