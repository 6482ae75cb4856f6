"""Builds the state that is sent to a person, with only what their seat may see."""

from typing import Any

from django.utils import timezone

from arena.play.models import HumanGame, Seat, from_lines
from arena.play.replaying import frames_from
from tablic.game import Game
from tablic.moves import best_move, best_take
from tablic.referee.decisions import make
from tablic.referee.requests import Request, Requests
from tablic.viewer.frames import as_seen_from

_RECENT = 16
"""Enough decisions to reach back past the person's last move."""


def seat_view(seat: Seat, after: int | None, *, counter: bool = False, hints: bool = False) -> dict[str, Any]:
    """Returns the state, with the frames since the first `after` decisions, or else the last few."""
    human_game = seat.game
    start = max(human_game.step - _RECENT, 0) if after is None else min(after, human_game.step)
    game, frames = frames_from(human_game, seat.user, start, with_deal=after is None and start == 0)
    view: dict[str, Any] = {
        name: getattr(human_game, name) for name in ("step", "revision", "awaits", "turn")
    }
    view["frames"] = [as_seen_from(seat.number, frame) for frame in frames]
    if seat.decides_now:
        view |= {"asked": "challenge" if game.round.pending else "move", "replay": game.round.replay}
        if hints:
            view["hint"] = _hint(game)
    if counter:
        view["counter"] = {"unseen": game.view(seat.number).unseen, "points": game.round.points()}
    if human_game.due_at:
        view["seconds_left"] = max((human_game.due_at - timezone.now()).total_seconds(), 0)
    if human_game.has_company:
        view["company"] = [_about(each, seat) for each in human_game.seated]
        view["is_rematch_open"] = bool(human_game.rematch and human_game.rematch.is_waiting)
    if human_game.can_be_watched:
        view["seed"] = human_game.seed
    return view


def _about(seat: Seat, own: Seat) -> dict[str, Any]:
    return {
        "is_bot": seat.is_bots,
        "stand_in": seat.version.bot.name if seat.version and not seat.is_bots else None,
        "has_gone": seat != own and seat.has_gone,
        "was_aided": seat.was_aided,
    }


def protocol_request(seat: Seat) -> Request:
    """Returns what a bot would be sent in this seat, whose turn it is."""
    human_game: HumanGame = seat.game
    game, decisions = human_game.game_after([]), from_lines(human_game.decisions)
    requests = Requests(game, seat.number)
    for decision in decisions:
        if game.round.seat == seat.number:
            requests.skip_told_moves()
        make(game, decision)
    write = requests.challenge if game.round.pending else requests.play
    return write(human_game.terms.bank_ms) | {"id": human_game.step + 1}


def _hint(game: Game) -> dict[str, Any]:
    """Returns the move that gains most now.

    For a challenge, it returns the take that the mover would be forced to make.
    """
    state, rules = game.round, game.rules
    shown = state.pending.card if state.pending else state.replay
    hand = [shown] if shown else state.hands[state.mover]
    card, take = best_move(rules, hand, state.table)
    takers = [] if state.pending else [each for each in hand if best_take(rules, each, state.table)]
    return {"card": card, "take": take, "takers": takers}
