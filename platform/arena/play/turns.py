"""The JSON views that the card table's script calls."""

import threading
import time

from django.http import HttpRequest, JsonResponse, QueryDict
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from arena.accounts.authentication import viewer
from arena.play import services
from arena.play.judging import judge, why_not
from arena.play.models import HumanGame
from arena.play.places import keep_awake
from arena.play.seat_view import seat_view
from arena.play.views import own_game
from arena.web.errors import unavailable_as_json
from arena.web.numbers import whole_number
from tablic.deck import BadCard, card, cards
from tablic.errors import IllegalMove, OutOfTurn
from tablic.moves import Move
from tablic.referee.decisions import Decision

_WAIT_SECONDS = 1
_POLL_SECONDS = 0.01
# Each waiting request holds one of the web server's few threads. Past this many, the browser polls instead.
_waiting_requests = threading.BoundedSemaphore(3)


@require_GET
@never_cache
@unavailable_as_json
def state(request: HttpRequest, key: str) -> JsonResponse:
    """Returns the game's state. If a bot is still deciding at step `after`, it first waits up to a second."""
    human_game, after = own_game(request, key), whole_number(request.GET.get("after"))
    has_place = human_game.is_over or keep_awake(human_game)
    if (
        has_place
        and (human_game.step, human_game.awaits) == (after, HumanGame.Awaits.BOT)
        and _bot_answers(human_game)
    ):
        human_game = own_game(request, key)
    return _state_for_browser(request, human_game, after, has_place)


@require_GET
@never_cache
@unavailable_as_json
def check(request: HttpRequest, key: str) -> JsonResponse:
    human_game = own_game(request, key)
    position = human_game.game().round
    is_stale = whole_number(request.GET.get("step")) not in (None, human_game.step)
    if is_stale or human_game.awaits != HumanGame.Awaits.PERSON or position.pending:
        return _out_of_turn()
    try:
        return JsonResponse(judge(position, _move(request.GET)))
    except BadCard:
        return _unreadable()


@require_POST
@unavailable_as_json
def decide(request: HttpRequest, key: str) -> JsonResponse:
    human_game, step = own_game(request, key), whole_number(request.POST.get("step"))
    answer = {"yes": True, "no": False}.get(request.POST.get("challenge", ""))
    try:
        decision: Decision = _move(request.POST) if answer is None else answer
        if step is None:
            return _unreadable()
        services.decide(human_game, step, decision)
    except BadCard:
        return _unreadable()
    except OutOfTurn:
        return _out_of_turn()
    except IllegalMove as error:
        assert isinstance(decision, Move)
        return JsonResponse({"detail": why_not(human_game.terms.rules, decision, error)}, status=400)
    return _state_for_browser(request, human_game, step, human_game.is_over or keep_awake(human_game))


def _bot_answers(human_game: HumanGame) -> bool:
    if not _waiting_requests.acquire(blocking=False):
        return False
    try:
        unanswered = HumanGame.objects.filter(
            pk=human_game.pk, step=human_game.step, awaits=HumanGame.Awaits.BOT
        )
        until = time.monotonic() + _WAIT_SECONDS
        while time.monotonic() < until:
            time.sleep(_POLL_SECONDS)
            if not unanswered.exists():
                return True
        return False
    finally:
        _waiting_requests.release()


def _state_for_browser(
    request: HttpRequest, human_game: HumanGame, after: int | None, has_place: bool
) -> JsonResponse:
    aids = {name: name in request.GET for name in ("counter", "hints")}
    seen = seat_view(human_game, viewer(request), after, **aids) | {"full": not has_place}
    return JsonResponse(seen)


def _move(fields: QueryDict) -> Move:
    return Move(card(fields.get("card", "")), cards(fields.get("take", "")[:400]))


def _out_of_turn() -> JsonResponse:
    return JsonResponse({"detail": _("The game has moved on. It is not your turn to do that.")}, status=409)


def _unreadable() -> JsonResponse:
    return JsonResponse({"detail": _("That is not a move. Reload the page, and try again.")}, status=400)
