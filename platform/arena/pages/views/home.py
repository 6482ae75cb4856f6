"""The front page."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arena.accounts.authentication import viewer
from arena.accounts.models import User
from arena.evenings.daily import daily_opponent
from arena.evenings.selectors import offered_evenings
from arena.ladder.selectors import ranked
from arena.leagues.models import League
from arena.leagues.selectors import archived_defaults, usual_leagues
from arena.matches.models import Match
from arena.matches.selectors import visible_matches
from arena.pages import selectors
from arena.pages.news import news_for, note_visit
from arena.pages.pictures import SHOWN_CARDS
from arena.play.access import person_asking
from arena.play.selectors import has_played, own_games
from arena.play.views import last_league
from arena.web.live import is_poll
from tablic.viewer.cards import card_svg, sprite

_LEAGUES, _LEADERS, _PLAYING, _FINISHED, _OWN_BOTS, _NEWS = 6, 5, 8, 6, 4, 6
_MAX_BOTS_FOLLOWED, _OWN_GAMES = 200, 4


def home(request: HttpRequest) -> HttpResponse:
    user = viewer(request)
    leagues = list(usual_leagues(user)[: _LEAGUES + 1])
    context = _live_part(user, leagues[:_LEAGUES]) | {"has_more_leagues": len(leagues) > _LEAGUES}
    if not is_poll(request):
        context |= _table(leagues) | (_own_part(user) if user else {})
        context |= _playing_part(request, leagues[:_LEAGUES], has_bots=bool(context.get("own")))
    return render(request, "pages/home.html", context)


def _live_part(user: User | None, leagues: Sequence[League]) -> dict[str, Any]:
    shown = [each for each in leagues if each.shows_ratings_to(user)]
    top = list(ranked().filter(league__in=shown, rank__lte=_LEADERS))
    matches = visible_matches(user).filter(hidden=False)  # an organiser may have it on the projector
    matches = matches.exclude(league__in=archived_defaults())
    playing = list(matches.filter(status=Match.Status.RUNNING)[: _PLAYING + 1])
    tournaments, more_tournaments = selectors.next_tournaments(user, leagues)
    return {
        "tournaments": tournaments,
        "more_tournaments": more_tournaments,
        "tops": [
            (league, league in shown, [each for each in top if each.league_id == league.pk])
            for league in leagues
        ],
        "playing": playing[:_PLAYING],
        "more_playing": len(playing) > _PLAYING,
        "finished": matches.filter(status=Match.Status.FINISHED)[:_FINISHED],
    }


def _table(leagues: Sequence[League]) -> dict[str, Any]:
    match = selectors.top_match([each for each in leagues if not each.leaderboard_hidden])
    return {
        "dealt": [card_svg(card) for card in SHOWN_CARDS],
        "top_match": match,
        "table": match and selectors.table_data(match),
        "sprite": sprite(),
    }


def _playing_part(request: HttpRequest, leagues: Sequence[League], *, has_bots: bool) -> dict[str, Any]:
    """Offers the evenings and the deal of the day. For someone who only plays, it leads the page."""
    person = person_asking(request)
    public = [each for each in (last_league(request), *leagues) if each and each.is_public]
    only_plays = bool(person.user) and not has_bots and has_played(person)
    return {
        "evenings": offered_evenings(person.user, leagues),
        "daily_league": public[0] if public else None,
        "daily_opponent": daily_opponent(public[0]) if public else None,
        "only_plays": only_plays,
        "games": own_games(person)[:_OWN_GAMES] if only_plays else [],
    }


def _own_part(user: User) -> dict[str, Any]:
    bots = list(selectors.bots_of(user, user)[:_MAX_BOTS_FOLLOWED])
    visit = note_visit(user, bots)
    return {
        "own": [(bot, bot.league.shows_ratings_to(user)) for bot in bots[:_OWN_BOTS]],
        "since": visit.earlier_at,
        "news": news_for(user, bots, visit)[:_NEWS],
        "deadline": selectors.next_deadline(user, bots),
    }
