"""The JSON views that the card table's script calls."""

from datetime import timedelta

from django.http import HttpRequest, JsonResponse, QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from arena.play import services
from arena.play.access import own_seat, person_asking
from arena.play.judging import judge, why_not
from arena.play.models import HumanGame, Seat
from arena.play.places import keep_awake, keep_place
from arena.play.presence import attend
from arena.play.seat_view import seat_view
from arena.play.strength import note_aid
from arena.play.watching import wake_at_a_change
from arena.web.errors import unavailable_as_json
from arena.web.live import hold_answer
from arena.web.numbers import whole_number
from tablic.deck import BadCard, card, cards
from tablic.errors import IllegalMove, OutOfTurn
from tablic.moves import Move
from tablic.referee.decisions import Decision

_HOLD = timedelta(seconds=10)
_HOLD_FOR_A_BOT = timedelta(seconds=2)
"""Each request also makes sure that the bots have a dealer."""
_PAUSE_MS = 250


@require_GET
@never_cache
@unavailable_as_json
def state(request: HttpRequest, key: str) -> JsonResponse:
    """Returns the game's state. If `stamp` still names it, the answer waits, and then says to ask again."""
    seat, stamp = attend(person_asking(request), key=key), request.GET.get("stamp")
    if seat.game.is_waiting:
        return _out_of_turn()
    # A page that is only left open must not keep its table's place.
    is_in_use = not (stamp or seat.game.is_over) or seat.game.awaits == HumanGame.Awaits.BOT
    has_place = not is_in_use or keep_awake(seat.game)
    if stamp == _stamp(seat, has_place):
        return _ask_again(request, seat.game)
    return _state_for_browser(request, seat, whole_number(request.GET.get("after")), has_place)


@require_GET
@never_cache
@unavailable_as_json
def check(request: HttpRequest, key: str) -> JsonResponse:
    seat = own_seat(person_asking(request), key=key)
    position = seat.game.game().round
    is_stale = whole_number(request.GET.get("step")) not in (None, seat.game.step)
    if is_stale or not seat.decides_now or position.pending:
        return _out_of_turn()
    try:
        return JsonResponse(judge(position, _move(request.GET)))
    except BadCard:
        return _unreadable()


@require_POST
@unavailable_as_json
def decide(request: HttpRequest, key: str) -> JsonResponse:
    seat, step = own_seat(person_asking(request), key=key), whole_number(request.POST.get("step"))
    answer = {"yes": True, "no": False}.get(request.POST.get("challenge", ""))
    try:
        decision: Decision = _move(request.POST) if answer is None else answer
        if step is None:
            return _unreadable()
        services.decide(seat, step, decision)
    except BadCard:
        return _unreadable()
    except OutOfTurn:
        return _out_of_turn()
    except IllegalMove as error:
        assert isinstance(decision, Move)
        return JsonResponse({"detail": why_not(seat.game.rules, decision, error)}, status=400)
    return _state_for_browser(request, seat, step, seat.game.is_over or keep_place(seat.game))


def _stamp(seat: Seat, has_place: bool) -> str:
    gone = [each.number for each in seat.game.people if each != seat and each.has_gone]
    return ".".join(map(str, [seat.game.revision, int(has_place), *gone]))


def _ask_again(request: HttpRequest, human_game: HumanGame) -> JsonResponse:
    wait = _HOLD_FOR_A_BOT if human_game.awaits == HumanGame.Awaits.BOT else _HOLD
    if human_game.due_at:
        wait = min(wait, human_game.due_at - timezone.now())
    if release := hold_answer(request, wait.total_seconds()):
        wake_at_a_change(human_game, wait.total_seconds(), release)
    return JsonResponse({"ask_again_in": 0 if release else _PAUSE_MS})


def _state_for_browser(request: HttpRequest, seat: Seat, after: int | None, has_place: bool) -> JsonResponse:
    allows_aids = not (seat.game.is_in_event or seat.game.is_over)
    aids = {name: allows_aids and name in request.GET for name in ("counter", "hints")}
    if any(aids.values()):
        note_aid(seat)
    seen = seat_view(seat, after, **aids) | {"full": not has_place, "stamp": _stamp(seat, has_place)}
    return JsonResponse(seen)


def _move(fields: QueryDict) -> Move:
    return Move(card(fields.get("card", "")), cards(fields.get("take", "")[:400]))


def _out_of_turn() -> JsonResponse:
    return JsonResponse({"detail": _("The game has moved on. It is not your turn to do that.")}, status=409)


def _unreadable() -> JsonResponse:
    return JsonResponse({"detail": _("That is not a move. Reload the page, and try again.")}, status=400)
