"""A table's own pages and buttons."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods, require_POST

from arena.accounts.authentication import viewer
from arena.play import seating
from arena.play.access import game_to_watch, own_seat, person_asking
from arena.play.forms import length, seconds
from arena.play.models import GameReview, HumanGame, Seat
from arena.play.replaying import frames_from, players, record_of, viewer_context
from arena.play.strength import counts_for_strength
from arena.play.words import play_words
from arena.replays.reviews import answer_about_review
from arena.replays.showing import site_words
from arena.web.addresses import qr_code, whole_address
from arena.web.confirming import confirmation
from arena.web.errors import unavailable_as_json
from arena.web.live import is_poll, unchanged
from arena.web.numbers import whole_number
from arena.web.pages import refusal_as_message
from tablic.shuffle import seed_hash
from tablic.viewer.cards import sprite
from tablic.viewer.script import without_repeats


def about_table(human_game: HumanGame) -> dict[str, Any]:
    return {
        "human_game": human_game,
        "length": length(human_game.target),
        "clock": seconds(human_game.move_seconds) if human_game.move_seconds else None,
    }


@never_cache
def game_page(request: HttpRequest, key: str) -> HttpResponse:
    seat = own_seat(person_asking(request), key=key)
    human_game = seat.game
    if human_game.is_waiting:
        return unchanged(request, human_game.revision) or _waiting_page(request, seat)
    if is_poll(request):  # from the waiting page
        return HttpResponse(headers={"HX-Refresh": "true"})
    data = players(human_game, seat.number) | {
        "seat": seat.number,
        "challenges": human_game.rules.challenges,
        "is_in_event": human_game.is_in_event,
        "url": human_game.get_absolute_url(),
        "words": site_words() | play_words(),
    }
    context = {"seat": seat, "data": data, "sprite": sprite(), "seed_hash": seed_hash(human_game.seed)}
    return render(request, "play/table.html", about_table(human_game) | context)


def _waiting_page(request: HttpRequest, seat: Seat) -> HttpResponse:
    address = whole_address(request, reverse("table-invitation", args=[seat.game.invitation]))
    context = {"seat": seat, "address": address, "qr_code": qr_code(address)}
    return render(request, "play/waiting.html", about_table(seat.game) | context)


@require_POST
def press(request: HttpRequest, key: str) -> HttpResponse:
    person, act = person_asking(request), request.POST.get("act")
    seat = own_seat(person, key=key)
    with refusal_as_message(request):
        if act == "rematch":
            return redirect(seating.rematch(person, seat))
        if act == "back":
            seating.take_seat_back(seat)
        elif act == "bot" and (number := whole_number(request.POST.get("seat"))) is not None:
            seating.hand_to_bot(seat, number)
        else:
            raise Http404
    return redirect(seat.game)


@require_POST
def leave(request: HttpRequest, key: str) -> HttpResponse:
    seat = own_seat(person_asking(request), key=key)
    human_game, back = seat.game, seat.game.get_absolute_url()
    if human_game.is_over:
        return redirect(back)
    question, button = _("Give this game up?"), _("Give up")
    if human_game.is_waiting:
        question, button = _("Leave this table?"), _("Leave the table")
    if page := confirmation(request, question, effects=_effects_of_leaving(seat), button=button, back=back):
        return page
    seating.leave(seat)
    return redirect(back if human_game.is_in_event else f"{reverse('play')}?league={human_game.league.slug}")


def _effects_of_leaving(seat: Seat) -> list[str]:
    if seat.game.is_in_event:
        return [_("The deal counts as lost by the most that is possible, and you can't play it again.")]
    if seat.game.is_waiting:
        if seat.game.people == [seat]:
            return [_("The table is closed, and its link stops working.")]
        return [_("Your seat is open again, for anyone who has the link.")]
    if seat.game.people != [seat]:
        return [_("A bot plays your seat from here on, and you can't come back to it.")]
    effects = [_("It will not be kept, and you can't come back to it.")]
    if counts_for_strength(seat.game):
        effects.append(_("It counts as lost in the strength on your page."))
    return effects


@ensure_csrf_cookie
def replay(request: HttpRequest, key: str) -> HttpResponse:
    person = person_asking(request)
    human_game = game_to_watch(person, key=key)
    seat = person.seat_at(human_game)
    context = viewer_context(request, [human_game], seat.number if seat else 0)
    return render(request, "play/replay.html", context | {"human_game": human_game, "seat": seat})


@never_cache
@unavailable_as_json
def replay_frames(request: HttpRequest, key: str) -> JsonResponse:
    human_game = game_to_watch(person_asking(request), key=key)
    _game, frames = frames_from(human_game, viewer(request), 0, with_deal=True)
    return JsonResponse({"frames": without_repeats(frames)})


@never_cache
@unavailable_as_json
def record(request: HttpRequest, key: str) -> JsonResponse:
    return JsonResponse(record_of(game_to_watch(person_asking(request), key=key), viewer(request)))


@never_cache
@unavailable_as_json
@require_http_methods(["GET", "POST"])
def review(request: HttpRequest, key: str) -> JsonResponse:
    return answer_about_review(request, GameReview, game=game_to_watch(person_asking(request), key=key))
