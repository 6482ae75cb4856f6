"""The lobby of Play, and the page of an invitation to a table."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from arena.accounts.authentication import viewer
from arena.bots.access import visible_bot
from arena.leagues.access import visible_league
from arena.leagues.models import League
from arena.leagues.selectors import league_to_open, open_leagues, usual_leagues
from arena.leagues.views import redirect_for_lack_of_a_league
from arena.play import seating
from arena.play.access import invited_to, person_asking, playable_bots, seats_of
from arena.play.clearing import KEPT, KEPT_FOR_VISITORS
from arena.play.forms import OPEN, GuestNameForm, NewGameForm
from arena.play.selectors import own_games
from arena.play.table_views import about_table
from arena.web.numbers import whole_number
from arena.web.refusal import Refusal
from tablic.deck import cards
from tablic.viewer.cards import card_svg

_MAX_LEAGUES = 12
_LAST_LEAGUE = "played in league"


def lobby(request: HttpRequest) -> HttpResponse:
    user, bot_id = viewer(request), whole_number(request.GET.get("bot"))
    named = visible_bot(user, bot_id) if bot_id is not None else None
    league = named.league if named else _chosen_league(request)
    if league is None:
        return redirect_for_lack_of_a_league(request)
    person, like = person_asking(request), request.GET.get("like", "")
    earlier = seats_of(person).filter(game__key=like).first() if like.isalnum() else None
    ids = [named.pk] if named else [each.bot_id for each in earlier.game.bots.values()] if earlier else []
    wanted = list(playable_bots(user).filter(league=league, pk__in=ids))
    form = NewGameForm(user, league, wanted, request.POST if request.method == "POST" else None)
    if earlier:
        form.start_like(earlier)
    elif "friend" in request.GET:
        form.initial = {**form.initial, "bot1": OPEN}
    if form.is_valid():
        person = person_asking(request, remember=True)
        try:
            human_game = seating.start_game(person, league, **form.table_for(person))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            request.session[_LAST_LEAGUE] = league.pk
            return redirect(human_game)
    leagues = list(usual_leagues(user)[: _MAX_LEAGUES + 1])
    context = {
        "league": league,
        "choices": sorted({league, *leagues[:_MAX_LEAGUES]}, key=lambda each: each.pk),
        "more_leagues": len(leagues) > _MAX_LEAGUES,
        "most_finished": seating.MAX_FINISHED_GAMES,
        "kept_days": (KEPT if user else KEPT_FOR_VISITORS).days,
        "form": form,
        "unplayable": None if wanted else named,
        "games": own_games(person),
        "fan": [card_svg(card, width=84) for card in cards("2C AS TD JH QS KD")],
    }
    return render(request, "play/lobby.html", context, status=400 if form.errors else 200)


def _chosen_league(request: HttpRequest) -> League | None:
    user, slug = viewer(request), request.GET.get("league")
    return visible_league(user, slug) if slug else last_league(request) or league_to_open(user)


def last_league(request: HttpRequest) -> League | None:
    """Finds the league of the reader's last table: in this browser, or else on any device."""
    user, last = viewer(request), request.session.get(_LAST_LEAGUE)
    if last is None and user:
        tables = seats_of(person_asking(request)).filter(game__closes_at=None)
        last = tables.values_list("game__league", flat=True).first()
    return open_leagues(user).filter(pk=last).first() if last else None


@never_cache
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    human_game = invited_to(viewer(request), secret)
    if person_asking(request).seat_at(human_game):
        return redirect(human_game)
    form = GuestNameForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        person, wanted = person_asking(request, remember=True), whole_number(request.POST.get("seat"), 3)
        try:
            return redirect(seating.join(person, human_game, form.cleaned_data["name"], wanted or 0))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
            human_game = invited_to(person.user, secret)
    context = about_table(human_game) | {"form": form}
    return render(request, "play/invitation.html", context, status=400 if form.errors else 200)
