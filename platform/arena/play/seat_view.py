"""All that the person's browser is told: the game as that seat sees it."""

from typing import Any

from arena.accounts.models import User
from arena.play.models import Table, from_lines
from arena.translation.coded_messages import translated
from tablic.game import Game, places_after_fault
from tablic.moves import best_move, best_take
from tablic.viewer.frames import Frame, as_seen_from, deal_frame, end_frame, frames_after

_RECENT = 16
"""Enough decisions to reach back past the person's last move."""


def seat_view(
    table: Table, user: User | None, after: int | None, *, counter: bool = False, hints: bool = False
) -> dict[str, Any]:
    """With the frames that followed the first `after` decisions; without it, the last few."""
    start = max(table.step - _RECENT, 0) if after is None else min(after, table.step)
    game, frames = frames_from(table, user, start, with_deal=after is None and start == 0)
    told: dict[str, Any] = {
        "step": table.step,
        "awaits": table.awaits,
        "turn": None if table.is_over else game.round.seat,
        "frames": [as_seen_from(table.seat, frame) for frame in frames],
    }
    if table.awaits == Table.Awaits.PERSON:
        told |= {"asked": "challenge" if game.round.pending else "move", "replay": game.round.replay}
        if hints:
            told["hint"] = _hint(game)
    if counter and not table.is_over:
        told["counter"] = {"unseen": game.view(table.seat).unseen, "points": game.round.points()}
    if table.is_over:
        told["seed"] = table.seed
    return told


def frames_from(table: Table, user: User | None, start: int, *, with_deal: bool) -> tuple[Game, list[Frame]]:
    """These show every hand."""
    decisions = from_lines(table.decisions)
    game = table.game_after(decisions[:start])
    frames = [deal_frame(game)] * with_deal
    for decision in decisions[start:]:
        frames += frames_after(game, decision)
    if fault := table.fault:
        is_confided = table.bots[fault["seat"]].bot.confides_in(user)
        explained = translated(fault.get("explained_message"), fault["explained"])
        shown = fault | {"message": explained if is_confided else ""}
        frames.append(end_frame(game, places_after_fault(game.seating, fault["seat"]), shown))
    return game, frames


def _hint(game: Game) -> dict[str, Any]:
    """The move that gains most now. When asked to challenge: the take that the mover would have to make."""
    state, rules = game.round, game.rules
    shown = state.pending.card if state.pending else state.replay
    hand = [shown] if shown else state.hands[state.mover]
    card, take = best_move(rules, hand, state.table)
    takers = [] if state.pending else [each for each in hand if best_take(rules, each, state.table)]
    return {"card": card, "take": take, "takers": takers}
