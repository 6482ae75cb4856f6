"""The pages that show ratings."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arena.accounts.authentication import viewer
from arena.bots.access import visible_bot
from arena.bots.models import Bot
from arena.ladder import selectors
from arena.ladder.pairing import PROVISIONAL_GAMES
from arena.ladder.rows import leaderboard_rows
from arena.leagues.access import require_ratings, visible_league
from arena.leagues.views import league_page
from arena.matches.models import HeadToHead
from arena.web.pages import page_of

_WAITING_SHOWN = 20


def leaderboard_page(request: HttpRequest, slug: str) -> HttpResponse:
    league, search = visible_league(viewer(request), slug), request.GET.get("search", "")
    if not league.shows_ratings_to(viewer(request)):
        return league_page(request, "ladder/hidden.html", league)
    page = page_of(request, selectors.leaderboard(league, search), 100)
    ratings, waiting = list(page), selectors.waiting_bots(league, search)
    listed = list(waiting if "waiting" in request.GET else waiting[:_WAITING_SHOWN])
    return league_page(
        request,
        "ladder/leaderboard.html",
        league,
        page=page,
        search=search,
        rows=leaderboard_rows(ratings, viewer(request)),
        unrated=listed,
        more_unrated=waiting.count() - len(listed) if len(listed) == _WAITING_SHOWN else 0,
        provisional_games=PROVISIONAL_GAMES,
    )


def crosstable_page(request: HttpRequest, slug: str) -> HttpResponse:
    league = visible_league(viewer(request), slug)
    require_ratings(viewer(request), league)
    page = page_of(request, selectors.leaderboard(league), selectors.CROSSTABLE_SIZE)
    columns = page.paginator.get_page(request.GET.get("against", page.number))
    ratings, against = list(page), list(columns)
    return league_page(
        request,
        "ladder/crosstable.html",
        league,
        page=page,
        columns=columns,
        ranges=[page.paginator.page(number) for number in page.paginator.page_range],
        rows=list(zip(ratings, selectors.crosstable(ratings, against), strict=True)),
    )


def opponents_page(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = visible_bot(viewer(request), bot_id)
    require_ratings(viewer(request), bot.league)
    page = page_of(request, selectors.pairs_of(bot.active_version), 100)
    return render(
        request, "ladder/opponents.html", {"bot": bot, "page": page, **results_by_opponent(bot, page)}
    )


def results_by_opponent(bot: Bot, pairs: Iterable[HeadToHead]) -> dict[str, Any]:
    if bot.active_version is None or bot.disqualified:
        return {}
    return {
        "results": selectors.results_of(bot.active_version, list(pairs)),
        "not_counted": selectors.games_not_counted(bot.active_version),
    }
