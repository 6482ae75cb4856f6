"""The pages of Play."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.accounts.authentication import viewer
from arena.accounts.models import User
from arena.bots.access import visible_bot
from arena.bots.store import packed_files
from arena.leagues.access import visible_league
from arena.leagues.models import League
from arena.leagues.selectors import league_to_open, usual_leagues
from arena.leagues.views import redirect_for_lack_of_a_league
from arena.play.access import games_of_person, person_asking, playable_bots, with_bots
from arena.play.forms import NewGameForm, length
from arena.play.models import HumanGame
from arena.play.seat_view import frames_from
from arena.play.services import KEPT, KEPT_FOR_VISITORS, MAX_FINISHED_GAMES, start_game
from arena.play.words import play_words
from arena.replays.showing import site_words
from arena.storage.reading import DamagedFile
from arena.web.confirming import confirmation
from arena.web.numbers import whole_number
from arena.web.refusal import Refusal, Unavailable
from tablic.deck import cards
from tablic.shuffle import seed_hash
from tablic.viewer.cards import card_svg, sprite
from tablic.viewer.script import without_repeats

_MAX_LEAGUES = 12


def own_game(request: HttpRequest, key: str) -> HumanGame:
    human_game = with_bots(games_of_person(person_asking(request))).filter(key=key).first()
    if human_game is None:
        raise Unavailable(
            _("You have no such game. It was given up or is too old, or its player has been signed out.")
        )
    return human_game


def lobby(request: HttpRequest) -> HttpResponse:
    user, bot_id = viewer(request), whole_number(request.GET.get("bot"))
    named = visible_bot(user, bot_id) if bot_id is not None else None
    league = named.league if named else _chosen_league(user, request.GET.get("league", ""))
    if league is None:
        return redirect_for_lack_of_a_league(request)
    human_games = list(with_bots(games_of_person(person_asking(request))))
    earlier = next((each for each in human_games if each.key == request.GET.get("like")), None)
    ids = [named.pk] if named else [version.bot_id for version in earlier.bots.values()] if earlier else []
    wanted = list(playable_bots(user).filter(league=league, pk__in=ids))
    form = NewGameForm(user, league, wanted, request.POST if request.method == "POST" else None)
    if earlier:
        form.start_like(earlier)
    if form.is_valid():
        terms = {name: form.cleaned_data[name] for name in ("bots", "teams", "seat", "target")}
        try:
            for bot in terms["bots"]:
                packed_files(bot.active_version.built)  # a damaged program would never move
            return redirect(start_game(person_asking(request, remember=True), **terms))
        except (Refusal, DamagedFile) as refusal:
            form.add_error(None, str(refusal))
    leagues = list(usual_leagues(user)[: _MAX_LEAGUES + 1])
    context = {
        "league": league,
        "choices": sorted({league, *leagues[:_MAX_LEAGUES]}, key=lambda each: each.pk),
        "more_leagues": len(leagues) > _MAX_LEAGUES,
        "most_finished": MAX_FINISHED_GAMES,
        "kept_days": (KEPT if user else KEPT_FOR_VISITORS).days,
        "form": form,
        "unplayable": None if wanted else named,
        "human_games": human_games,
        "fan": [card_svg(card, width=84) for card in cards("2C AS TD JH QS KD")],
    }
    return render(request, "play/lobby.html", context, status=400 if form.errors else 200)


def _chosen_league(user: User | None, slug: str) -> League | None:
    return visible_league(user, slug) if slug else league_to_open(user)


@never_cache
def game_page(request: HttpRequest, key: str) -> HttpResponse:
    human_game = own_game(request, key)
    data = _players(human_game) | {
        "seat": human_game.seat,
        "challenges": human_game.terms.rules.challenges,
        "url": human_game.get_absolute_url(),
        "words": site_words() | play_words(),
    }
    context = {
        "human_game": human_game,
        "data": data,
        "sprite": sprite(),
        "length": length(human_game.target),
    }
    return render(request, "play/table.html", context | {"seed_hash": seed_hash(human_game.seed)})


@require_POST
def leave(request: HttpRequest, key: str) -> HttpResponse:
    human_game = own_game(request, key)
    question, effects = _("Give this game up?"), [_("It will not be kept, and you can't come back to it.")]
    back = human_game.get_absolute_url()
    if page := confirmation(request, question, effects=effects, button=_("Give up"), back=back):
        return page
    human_game.delete()
    return redirect(f"{reverse('play')}?league={human_game.league.slug}")


def replay(request: HttpRequest, key: str) -> HttpResponse:
    human_game = _finished_game(request, key)
    game = _players(human_game) | {"number": 1, "deal": 0, "scores": human_game.game().scores}
    data = {
        "target": human_game.target,
        "seed": human_game.seed,
        "hash": seed_hash(human_game.seed),
        "games": [game | {"url": reverse("table-frames", args=[key]), "near": human_game.seat}],
        "words": site_words(),
    }
    return render(request, "play/replay.html", {"human_game": human_game, "data": data, "sprite": sprite()})


@never_cache
def replay_frames(request: HttpRequest, key: str) -> JsonResponse:
    _game, frames = frames_from(_finished_game(request, key), viewer(request), 0, with_deal=True)
    return JsonResponse({"frames": without_repeats(frames)})


def _finished_game(request: HttpRequest, key: str) -> HumanGame:
    human_game = own_game(request, key)
    if not human_game.is_over:
        raise Http404
    return human_game


def _players(human_game: HumanGame) -> dict[str, object]:
    seating = human_game.terms.seating
    you = human_game.user.username if human_game.user else _("Guest")
    return {
        "names": [
            human_game.bots[seat].bot.name if seat in human_game.bots else you
            for seat in range(seating.players)
        ],
        "colours": [(side - human_game.seat) % seating.sides for side in range(seating.sides)],
    }
