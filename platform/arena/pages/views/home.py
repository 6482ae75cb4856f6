from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control

from arena.accounts.authentication import viewer
from arena.ladder.selectors import ranked
from arena.matches.models import Match
from arena.matches.selectors import visible_matches
from arena.pages.context import usual_leagues


def home(request: HttpRequest) -> HttpResponse:
    user = viewer(request)
    leagues = list(usual_leagues(user)[:6])
    top = list(
        ranked().filter(league__in=[each for each in leagues if each.shows_ratings_to(user)], rank__lte=5)
    )
    matches = visible_matches(user).filter(hidden=False)  # an organiser may have it on the projector
    playing = list(matches.filter(status=Match.Status.RUNNING)[:9])
    context = {
        "tops": [
            (league, league.shows_ratings_to(user), [each for each in top if each.league_id == league.pk])
            for league in leagues
        ],
        "has_more_leagues": len(leagues) == 6 and usual_leagues(user).count() > 6,
        "playing": playing[:8],
        "more_playing": len(playing) > 8,
        "finished": matches.filter(status=Match.Status.FINISHED)[:6],
    }
    return render(request, "pages/home.html", context)


@cache_control(max_age=3600)
def site_logo(request: HttpRequest) -> FileResponse:
    return FileResponse(open(settings.SITE_LOGO or str(finders.find("web/icon.svg")), "rb"))
