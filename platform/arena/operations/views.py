from django.contrib.auth.decorators import login_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.ladder.selectors import ranked
from arena.leagues.models import League
from arena.matches.models import Match
from arena.matches.selectors import visible_matches
from arena.operations.context import usual_leagues
from arena.operations.overview import overview, retry
from arena.web.pages import refusal_as_message


def home(request: HttpRequest) -> HttpResponse:
    user = viewer(request)
    leagues = list(usual_leagues(user)[:6])
    top = list(
        ranked().filter(league__in=[each for each in leagues if each.shows_ratings_to(user)], rank__lte=5)
    )
    matches = visible_matches(user)
    context = {
        "tops": [
            (league, league.shows_ratings_to(user), [each for each in top if each.league_id == league.pk])
            for league in leagues
        ],
        "playing": matches.filter(status=Match.Status.RUNNING)[:8],
        "finished": matches.filter(status=Match.Status.FINISHED)[:6],
    }
    return render(request, "operations/home.html", context)


@login_required
def operations(request: HttpRequest) -> HttpResponse:
    return render(request, "operations/operations.html", {"overview": overview(signed_in(request))})


@require_POST
@login_required
def retry_match(request: HttpRequest, match_id: int) -> HttpResponse:
    with refusal_as_message(request):
        retry(signed_in(request), get_object_or_404(visible_matches(viewer(request)), pk=match_id))
    return redirect("operations")


def health(request: HttpRequest) -> HttpResponse:
    try:
        ready = League.objects.exists()
    except DatabaseError:
        ready = False
    return JsonResponse({"ok": ready}, status=200 if ready else 503)
