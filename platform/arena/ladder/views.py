"""The pages that show ratings."""

import time
from collections.abc import Iterable
from typing import Any

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from arena.accounts.authentication import viewer
from arena.bots.access import visible_bot
from arena.bots.models import Bot
from arena.bots.ownership import bots_by_author
from arena.ladder import selectors, versus
from arena.ladder.charts import race_chart, thinned
from arena.ladder.heat_map import heat_map, heat_of
from arena.ladder.rows import standings_table, with_their_bots
from arena.leagues.access import require_ratings, visible_league
from arena.leagues.models import League
from arena.leagues.views import league_page
from arena.matches.models import HeadToHead
from arena.matches.selectors import bot_matches_for, of_bot
from arena.web.live import SharedPart, live_page, unchanged
from arena.web.pages import page_of
from arena.web.refusal import Unavailable

_PAGE_SIZE = 100
_WAITING_SHOWN = 20
_IN_THE_RACE = 8
_STALE_SECONDS = 30
_WITH_REVISIONS = League.objects.annotate(changes=F("revision__number"), fits=F("ladder__fitted_revision"))


def _live_league(request: HttpRequest, slug: str) -> tuple[League, tuple[object, ...]]:
    """Returns the league, and the state that its live pages follow. Time is in it, to catch renamed bots."""
    league: Any = visible_league(viewer(request), slug, _WITH_REVISIONS)
    return league, (league.changes, league.fits, int(time.time() // _STALE_SECONDS))


def leaderboard_page(request: HttpRequest, slug: str) -> HttpResponse:
    user, search = viewer(request), request.GET.get("search", "")
    league, state = _live_league(request, slug)
    if not league.shows_ratings_to(user):
        return league_page(request, "ladder/hidden.html", league)
    is_staff = league.is_staffed_by(user)
    board = SharedPart(
        (state, is_staff), lambda: _board(request, league, search, is_staff=is_staff), bots_by_author
    )
    return live_page(
        request,
        league.pk,
        board,
        lambda drawn: league_page(request, "ladder/leaderboard.html", league, search=search, board=drawn),
    )


def _board(request: HttpRequest, league: League, search: str, *, is_staff: bool) -> str:
    page = page_of(request, with_their_bots(selectors.leaderboard(league, search)), _PAGE_SIZE)
    waiting = selectors.waiting_bots(league, search)
    listed = list(waiting if "waiting" in request.GET else waiting[:_WAITING_SHOWN])
    context = {
        "request": request,
        "page": page,
        "search": search,
        "standings": standings_table(found, is_staff=is_staff) if (found := list(page)) else "",
        "unrated": listed,
        "off_the_ladder": selectors.bots_off_the_ladder(league, search)[:_PAGE_SIZE]
        if search.strip()
        else [],
        "more_unrated": waiting.count() - len(listed) if len(listed) == _WAITING_SHOWN else 0,
    }
    return render_to_string("ladder/board.html", context)


def race_page(request: HttpRequest, slug: str) -> HttpResponse:
    league, state = _live_league(request, slug)
    require_ratings(viewer(request), league)
    if answer := unchanged(request, state):
        return answer
    leaders = sorted(selectors.leaderboard(league)[:_IN_THE_RACE], key=lambda each: -each.elo)
    histories = selectors.histories([each.version.bot_id for each in leaders])
    chart = race_chart([thinned(points) for points in histories])
    return league_page(request, "ladder/race.html", league, leaders=leaders, chart=chart)


def crosstable_page(request: HttpRequest, slug: str) -> HttpResponse:
    league, state = _live_league(request, slug)
    require_ratings(viewer(request), league)
    if answer := unchanged(request, state):
        return answer
    page = page_of(request, selectors.leaderboard(league), selectors.CROSSTABLE_SIZE)
    columns = page.paginator.get_page(request.GET.get("against", page.number))
    ratings, against = list(page), list(columns)
    cells = [
        [(column, each, each and heat_of(each.percent)) for column, each in zip(against, row, strict=True)]
        for row in selectors.crosstable(ratings, against)
    ]
    return league_page(
        request,
        "ladder/crosstable.html",
        league,
        page=page,
        columns=columns,
        map=heat_map(league, page.paginator.count) if page.has_other_pages() else None,
        ranges=[page.paginator.page(number) for number in page.paginator.page_range],
        rows=list(zip(ratings, cells, strict=True)),
    )


def compare_page(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot, search = visible_bot(viewer(request), bot_id), request.GET.get("search", "")
    require_ratings(viewer(request), bot.league)
    page = page_of(request, selectors.rivals(bot, search))
    return render(request, "ladder/compare.html", {"bot": bot, "page": page, "search": search})


def versus_page(request: HttpRequest, bot_id: int, other_id: int) -> HttpResponse:
    user = viewer(request)
    bot, other = visible_bot(user, bot_id), visible_bot(user, other_id)
    require_ratings(user, bot.league)
    if bot == other or bot.league_id != other.league_id:
        raise Unavailable(_("Only two different bots of one league can be compared."))
    records = versus.records(bot, other)
    matches = list(of_bot(bot_matches_for(user, bot.pk), other.pk)[:30])
    context = {
        "bot": bot,
        "other": other,
        "records": records[:12],
        "total": versus.Record(
            (0, 0), sum(each.wins for each in records), sum(each.losses for each in records)
        ),
        "matches": matches[:12],
        "closest": versus.closest_games(bot, other, matches, 5),
    }
    return render(request, "ladder/versus.html", context)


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
