from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.ladder.selectors import ranked
from arena.matches.models import Match
from arena.matches.selectors import visible_matches
from arena.operations.context import usual_leagues
from arena.operations.overview import overview, retry
from arena.web.pages import page_of, refusal_as_message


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
    return render(request, "operations/home.html", context)


@login_required
def operations(request: HttpRequest) -> HttpResponse:
    state = overview(signed_in(request))
    return render(
        request, "operations/operations.html", {"overview": state, "page": page_of(request, state.failed)}
    )


@require_POST
@login_required
def retry_match(request: HttpRequest, match_id: int) -> HttpResponse:
    with refusal_as_message(request):
        retry(signed_in(request), get_object_or_404(visible_matches(viewer(request)), pk=match_id))
    return redirect("operations")
