"""The pages of Play."""

import re

from django.db.models import Q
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
from arena.leagues.access import visible_league, visible_leagues
from arena.leagues.models import League
from arena.play.access import person_asking, playable_bots, tables_of, with_bots
from arena.play.forms import TableForm, length
from arena.play.models import Table
from arena.play.seat_view import frames_from
from arena.play.services import KEPT, KEPT_FOR_VISITORS, MOST_FINISHED, open_table
from arena.play.words import play_words
from arena.replays.showing import site_words
from arena.storage.reading import DamagedFile
from arena.web.confirming import confirmation
from arena.web.converters import ID_PATTERN
from arena.web.refusal import Refusal, Unavailable
from tablic.deck import cards
from tablic.shuffle import seed_hash
from tablic.viewer.cards import card_svg, sprite
from tablic.viewer.script import without_repeats

_MOST_LEAGUES = 12


def own_table(request: HttpRequest, key: str) -> Table:
    table = with_bots(tables_of(person_asking(request))).filter(key=key).first()
    if table is None:
        raise Unavailable(
            _("You have no such game. It was given up or is too old, or its player has been signed out.")
        )
    return table


def lobby(request: HttpRequest) -> HttpResponse:
    user, bot_id = viewer(request), request.GET.get("bot", "")
    named = visible_bot(user, bot_id) if re.fullmatch(ID_PATTERN, bot_id) else None
    league = named.league if named else _chosen_league(user, request.GET.get("league", ""))
    tables = list(with_bots(tables_of(person_asking(request))))
    earlier = next((table for table in tables if table.key == request.GET.get("like")), None)
    ids = [named.pk] if named else [version.bot_id for version in earlier.bots.values()] if earlier else []
    wanted = list(playable_bots(user).filter(league=league, pk__in=ids))
    form = TableForm(user, league, wanted, request.POST if request.method == "POST" else None)
    if earlier:
        form.start_like(earlier)
    if form.is_valid():
        terms = {name: form.cleaned_data[name] for name in ("bots", "teams", "seat", "target")}
        try:
            for bot in terms["bots"]:
                packed_files(bot.active_version.built)  # a damaged program would never move
            return redirect(open_table(person_asking(request, remember=True), **terms))
        except (Refusal, DamagedFile) as refusal:
            form.add_error(None, str(refusal))
    joined = Q(pk__in=user.memberships.values("league")) if user else Q()
    leagues = list(visible_leagues(user).filter(Q(is_default=True) | joined)[: _MOST_LEAGUES + 1])
    context = {
        "league": league,
        "choices": sorted({league, *leagues[:_MOST_LEAGUES]}, key=lambda each: each.pk),
        "more_leagues": len(leagues) > _MOST_LEAGUES,
        "most_finished": MOST_FINISHED,
        "kept_days": (KEPT if user else KEPT_FOR_VISITORS).days,
        "form": form,
        "unplayable": None if wanted else named,
        "tables": tables,
        "fan": [card_svg(card, width=84) for card in cards("2C AS TD JH QS KD")],
    }
    return render(request, "play/lobby.html", context, status=400 if form.errors else 200)


def _chosen_league(user: User | None, slug: str) -> League:
    """The default leagues may have been made private."""
    first = None if slug else visible_leagues(user).first()
    return first or visible_league(user, slug)


@never_cache
def table_page(request: HttpRequest, key: str) -> HttpResponse:
    table = own_table(request, key)
    data = _players(table) | {
        "seat": table.seat,
        "challenges": table.terms.rules.challenges,
        "url": table.get_absolute_url(),
        "words": site_words() | play_words(),
    }
    context = {"table": table, "data": data, "sprite": sprite(), "length": length(table.target)}
    return render(request, "play/table.html", context | {"seed_hash": seed_hash(table.seed)})


@require_POST
def leave(request: HttpRequest, key: str) -> HttpResponse:
    table = own_table(request, key)
    question, effects = _("Give this game up?"), [_("It will not be kept, and you can't come back to it.")]
    back = table.get_absolute_url()
    if page := confirmation(request, question, effects=effects, button=_("Give up"), back=back):
        return page
    table.delete()
    return redirect(f"{reverse('play')}?league={table.league.slug}")


def replay(request: HttpRequest, key: str) -> HttpResponse:
    table = _finished_table(request, key)
    game = _players(table) | {"number": 1, "deal": 0, "scores": table.game().scores}
    data = {
        "target": table.target,
        "seed": table.seed,
        "hash": seed_hash(table.seed),
        "games": [game | {"url": reverse("table-frames", args=[key]), "near": table.seat}],
        "words": site_words(),
    }
    return render(request, "play/replay.html", {"table": table, "data": data, "sprite": sprite()})


@never_cache
def replay_frames(request: HttpRequest, key: str) -> JsonResponse:
    _game, frames = frames_from(_finished_table(request, key), viewer(request), 0, with_deal=True)
    return JsonResponse({"frames": without_repeats(frames)})


def _finished_table(request: HttpRequest, key: str) -> Table:
    table = own_table(request, key)
    if not table.is_over:
        raise Http404
    return table


def _players(table: Table) -> dict[str, object]:
    seating = table.terms.seating
    you = table.user.username if table.user else _("Guest")
    return {
        "names": [
            table.bots[seat].bot.name if seat in table.bots else you for seat in range(seating.players)
        ],
        "colours": [(side - table.seat) % seating.sides for side in range(seating.sides)],
    }
