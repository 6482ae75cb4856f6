"""Builds the state that is sent to the person's browser, with only what their seat may see."""

from typing import Any

from arena.accounts.models import User
from arena.bots.access import can_see_private_details
from arena.play.models import HumanGame, from_lines
from arena.translation.coded_messages import translated
from tablic.game import Game, places_after_fault
from tablic.moves import best_move, best_take
from tablic.viewer.frames import Frame, as_seen_from, deal_frame, end_frame, frames_after

_RECENT = 16
"""Enough decisions to reach back past the person's last move."""


def seat_view(
    human_game: HumanGame, user: User | None, after: int | None, *, counter: bool = False, hints: bool = False
) -> dict[str, Any]:
    """Returns the state, with the frames since the first `after` decisions, or else the last few."""
    start = max(human_game.step - _RECENT, 0) if after is None else min(after, human_game.step)
    game, frames = frames_from(human_game, user, start, with_deal=after is None and start == 0)
    view: dict[str, Any] = {
        "step": human_game.step,
        "awaits": human_game.awaits,
        "turn": None if human_game.is_over else game.round.seat,
        "frames": [as_seen_from(human_game.seat, frame) for frame in frames],
    }
    if human_game.awaits == HumanGame.Awaits.PERSON:
        view |= {"asked": "challenge" if game.round.pending else "move", "replay": game.round.replay}
        if hints:
            view["hint"] = _hint(game)
    if counter and not human_game.is_over:
        view["counter"] = {"unseen": game.view(human_game.seat).unseen, "points": game.round.points()}
    if human_game.is_over:
        view["seed"] = human_game.seed
    return view


def frames_from(
    human_game: HumanGame, user: User | None, start: int, *, with_deal: bool
) -> tuple[Game, list[Frame]]:
    """Returns the game, and its frames from `start` on. They show every hand."""
    decisions = from_lines(human_game.decisions)
    game = human_game.game_after(decisions[:start])
    frames = [deal_frame(game)] if with_deal else []
    for decision in decisions[start:]:
        frames += frames_after(game, decision)
    if fault := human_game.fault:
        shows_private_details = can_see_private_details(user, human_game.bots[fault["seat"]].bot)
        explained = translated(fault.get("explained_message"), fault["explained"])
        shown = fault | {"message": explained if shows_private_details else ""}
        frames.append(end_frame(game, places_after_fault(game.seating, fault["seat"]), shown))
    return game, frames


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
