"""A person's public page. It shows only what its reader could find in the leagues that they can see."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from arena.accounts.authentication import viewer
from arena.accounts.models import User
from arena.evenings.selectors import attended
from arena.leagues.events import PODIUM_SIZE
from arena.pages.selectors import bots_of
from arena.play.selectors import finished_games
from arena.play.strength import MIN_GAMES, strengths_of
from arena.tournaments.selectors.trophies import trophies_of
from arena.web.pages import page_of

_TROPHIES, _LATEST = 50, 10


def person_page(request: HttpRequest, username: str) -> HttpResponse:
    if not username.isprintable():
        raise Http404
    user, person = viewer(request), get_object_or_404(User, username=username, is_active=True)
    bots = bots_of(person, user)
    page, evenings = page_of(request, bots), attended(person, user)
    context = {
        "person": person,
        "page": page,
        "rows": [(bot, bot.league.shows_ratings_to(user)) for bot in page],
        "trophies": trophies_of(person, user, _TROPHIES),
        "evenings_won": evenings.filter(rank__lte=PODIUM_SIZE).order_by("rank", "-evening__starts_at")[
            :_TROPHIES
        ],
        "evenings": evenings[:_LATEST],
        "games": finished_games(person, user, _LATEST),
        "strengths": strengths_of(person, user),
        "min_games": MIN_GAMES,
    }
    return render(request, "pages/person.html", context)
