"""The pages that show ratings. A bot's page is here too, since it needs every app below."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arena.accounts.authentication import signed_in, viewer
from arena.bots.access import visible_bot, visible_bots
from arena.bots.models import Bot, Version
from arena.bots.teams import removable_people
from arena.ladder import selectors
from arena.ladder.charts import history_chart
from arena.ladder.models import Rating
from arena.ladder.pairing import PROVISIONAL_GAMES
from arena.ladder.rows import leaderboard_rows
from arena.leagues.access import require_ratings, visible_league
from arena.leagues.views import league_page
from arena.matches.forms import OpponentsForm
from arena.matches.models import Statistics
from arena.matches.selectors import of_bot, visible_matches
from arena.web.pages import page_of

_CHART_POINTS = 300


def leaderboard_page(request: HttpRequest, slug: str) -> HttpResponse:
    league, search = visible_league(viewer(request), slug), request.GET.get("search", "")
    if not league.shows_ratings_to(viewer(request)):
        return league_page(request, "ladder/hidden.html", league)
    page = page_of(request, selectors.leaderboard(league, search), 100)
    ratings = list(page)
    return league_page(
        request,
        "ladder/leaderboard.html",
        league,
        page=page,
        search=search,
        rows=leaderboard_rows(ratings, viewer(request)),
        unrated=league.bots.competing().filter(active_version__rating=None)[:20],
        provisional_games=PROVISIONAL_GAMES,
    )


def crosstable_page(request: HttpRequest, slug: str) -> HttpResponse:
    league = visible_league(viewer(request), slug)
    require_ratings(viewer(request), league)
    page = page_of(request, selectors.leaderboard(league), selectors.CROSSTABLE_SIZE)
    ratings = list(page)
    rows = list(zip(ratings, selectors.crosstable(ratings), strict=True))
    return league_page(request, "ladder/crosstable.html", league, page=page, ratings=ratings, rows=rows)


def bot_page(request: HttpRequest, bot_id: int) -> HttpResponse:
    user = viewer(request)
    bot = visible_bot(user, bot_id)
    versions = bot.versions.select_related("source", "rating")
    statistics = Statistics.objects.filter(version=bot.active_version).first()
    teammates = list(bot.teammates.all())
    context = {
        "bot": bot,
        "removable": removable_people(bot, user),
        "owners": [bot.shown_owner, *(each.username for each in teammates)],
        "owned": bot.is_owned_by(user),
        "organising": bot.league.is_organised_by(user),
        "confided": bot.confides_in(user),
        "shows_source": bot.shows_source_to(user),
        "page": page_of(request, versions.order_by("-number"), 10),
        "latest": versions.order_by("chosen_at").last(),
        "last_faulted": statistics.last_faulted_id if statistics and bot.confides_in(user) else None,
        "matches": of_bot(visible_matches(user), bot.pk)[:10],
        "opponents": OpponentsForm(bot, user) if user else None,
    }
    if bot.league.shows_ratings_to(user):
        context |= {"shows_ratings": True, "statistics": statistics, **_ratings_of(bot)}
    return render(request, "ladder/bot.html", context)


def _ratings_of(bot: Bot) -> dict[str, Any]:
    version = bot.active_version
    return {
        "rating": Rating.objects.filter(version=version).first(),
        "chart": history_chart(list(selectors.history(bot).reverse()[:_CHART_POINTS])[::-1]),
        "results": selectors.results_of(version, list(selectors.pairs_of(version)[:10])) if version else [],
    }


@login_required
def my_bots(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    page = page_of(request, visible_bots(user).owned_by(user).select_related("active_version__rating"), 100)
    versions = (
        Version.objects.filter(bot__in=list(page)).order_by("chosen_at").only("bot", "number", "status")
    )
    latest = {version.bot_id: version for version in versions}
    rows = [(bot, latest[bot.pk], bot.league.shows_ratings_to(user)) for bot in page]
    return render(request, "ladder/my_bots.html", {"rows": rows, "page": page})
