"""A person's public page. It shows only what its reader could find in the leagues that they can see."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from arena.accounts.authentication import viewer
from arena.accounts.models import User
from arena.pages.selectors import bots_of
from arena.tournaments.selectors.trophies import trophies_of
from arena.web.pages import page_of

_TROPHIES = 50


def person_page(request: HttpRequest, username: str) -> HttpResponse:
    if not username.isprintable():
        raise Http404
    user, person = viewer(request), get_object_or_404(User, username=username, is_active=True)
    bots = bots_of(person, user)
    page = page_of(request, bots)
    context = {
        "person": person,
        "page": page,
        "rows": [(bot, bot.league.shows_ratings_to(user)) for bot in page],
        "trophies": trophies_of(person, user, _TROPHIES),
    }
    return render(request, "pages/person.html", context)
