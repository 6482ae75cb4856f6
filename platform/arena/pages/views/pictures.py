"""The site's logo, and the pictures of shared links."""

from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control

from arena.accounts.authentication import viewer
from arena.bots.access import visible_bot
from arena.contests.selectors import logo_of
from arena.ladder.selectors import top_of_the_leaderboard
from arena.leagues.access import visible_league
from arena.matches.selectors import visible_matches
from arena.pages.pictures import picture
from arena.tournaments.access import visible_tournament
from arena.tournaments.running.events import leading_three
from arena.tournaments.selectors.results import Results


@cache_control(max_age=3600)
def site_logo(request: HttpRequest) -> FileResponse:
    return FileResponse(open(settings.SITE_LOGO or str(finders.find("web/icon.svg")), "rb"))


def _png(content: bytes) -> HttpResponse:
    return HttpResponse(content, "image/png", headers={"Cache-Control": "private, max-age=600"})


def site_picture(request: HttpRequest) -> HttpResponse:
    return _png(picture(_("Write a bot that plays Tablić"), ""))


def league_picture(request: HttpRequest, slug: str) -> HttpResponse:
    league = visible_league(viewer(request), slug)
    leaders = top_of_the_leaderboard(league) if league.shows_ratings_to(None) else []
    return _png(picture(league.name, league.shown_description, logo=logo_of(league), leaders=leaders))


def tournament_picture(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament = visible_tournament(viewer(request), tournament_id)
    subtitle = f"{tournament.get_format_display()} · {tournament.league.name}"
    logo, leaders = logo_of(tournament) or logo_of(tournament.league), leading_three(Results(tournament))
    return _png(picture(tournament.name, subtitle, logo=logo, leaders=leaders))


def bot_picture(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = visible_bot(viewer(request), bot_id)
    return _png(picture(bot.name, f"{bot.shown_owner} · {bot.league.name}", [bot.pk]))


def match_picture(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_object_or_404(visible_matches(viewer(request)), pk=match_id)
    return _png(picture(match.title, match.league.name, [each.bot_id for each in match.participants.all()]))
