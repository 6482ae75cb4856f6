"""A game as the pictures that a browser shows, so that no script has to know the rules.

Every frame has a `kind` and the whole position. The kinds, and what each adds:

deal       new hands
short      a short move that may be challenged: `seat`, `card`, `groups`
challenge  that move taken back: `seat`, `card`, `by`
move       `seat`, `card`, `groups`, `sweep`, `short`
round      its end: the `leftovers`, the `side` that got them, and each side's `tally`
end        `places`, and for a fault its `seat`, `fault` and `message`
"""

from collections.abc import Mapping, Sequence
from typing import Any

from tablic.deck import in_order
from tablic.game import Game
from tablic.moves import Move, is_short
from tablic.referee.decisions import Decision, make
from tablic.round import Round
from tablic.viewer.groups import groups_of

Frame = dict[str, Any]


def deal_frame(game: Game) -> Frame:
    return _position(game, game.round) | {"kind": "deal"}


def end_frame(game: Game, places: Sequence[int], fault: Mapping[str, Any] | None = None) -> Frame:
    frame = _position(game, game.round) | {"kind": "end", "places": list(places), "turn": None}
    if fault:
        frame |= {"seat": fault["seat"], "fault": fault["kind"], "message": fault["message"]}
    return frame


def frames_after(game: Game, decision: Decision) -> list[Frame]:
    """Makes the decision, and returns what it brings about."""
    state = game.round
    move = decision if isinstance(decision, Move) else state.pending
    before, mover, asked = _position(game, state), state.mover, state.seat
    make(game, decision)
    assert move is not None
    played = {"seat": mover, "card": move.card, "move": before["move"] + 1}
    if decision is True:
        return [_position(game, state) | played | {"kind": "challenge", "by": asked}]
    if state.pending and decision is False:
        return []
    frame = _moved(before, move) | played | {"groups": groups_of(game.rules, move)}
    if state.pending:
        return [frame | {"kind": "short", "turn": state.seat}]
    frame |= _gains(before, state, mover, move) | {"kind": "move"}
    if any(frame["hands"]):
        return [frame | {"turn": state.mover}]
    return [frame, *_after_the_last_card(game, state, frame)]


def as_seen_from(seat: int, frame: Frame) -> Frame:
    """Hides the piles' points and the other hands, but for a card that a challenge has shown."""
    shown = frame["card"] if frame["kind"] == "challenge" else None
    hands = []
    for index, hand in enumerate(frame["hands"]):
        face_up = [card for card in hand if index == seat or card == shown]
        hands.append([None] * (len(hand) - len(face_up)) + face_up)
    return frame | {"hands": hands, "points": None}


def _position(game: Game, state: Round) -> Frame:
    return {
        "round": len(game.rounds) - (1 if state is game.round else 2),
        "move": len(state.turns),
        "turn": None if state.over else state.seat,
        "table": list(state.table),
        "hands": [list(hand) for hand in state.hands],
        "stock": len(state.stock),
        "piles": [len(pile) for pile in state.piles],
        "sweeps": list(state.sweeps),
        "scores": list(game.scores),
        "points": [0] * len(state.piles) if state.over else state.points(),  # else the scores hold them
    }


def _moved(before: Frame, move: Move) -> Frame:
    """Works out the position just after a move, which the engine skips when it deals or scores."""
    hands = [[card for card in hand if card != move.card] for hand in before["hands"]]
    table = [card for card in before["table"] if card not in move.take]
    if not move.take:
        table.append(move.card)
    return before | {"hands": hands, "table": table, "turn": None}


def _gains(before: Frame, state: Round, seat: int, move: Move) -> Frame:
    side, won = state.seating.side(seat), [move.card, *move.take] if move.take else []
    swept = state.sweeps != before["sweeps"]
    piles, points = list(before["piles"]), list(before["points"])
    piles[side] += len(won)
    points[side] += state.rules.points_of(won) + (state.rules.sweep if swept else 0)
    short = is_short(state.rules, move, before["table"])
    return {"piles": piles, "points": points, "sweeps": list(state.sweeps), "sweep": swept, "short": short}


def _after_the_last_card(game: Game, state: Round, last: Frame) -> list[Frame]:
    if not state.over:
        return [deal_frame(game)]
    ended = _position(game, state) | {"kind": "round", "leftovers": last["table"], "tally": _tally(state)}
    ended["side"] = next(
        (side for side, size in enumerate(ended["piles"]) if size > last["piles"][side]), None
    )
    return [ended, end_frame(game, game.places()) if game.over else deal_frame(game)]


def _tally(state: Round) -> list[dict[str, Any]]:
    rules, sides = state.rules, []
    for total, pile, sweeps in zip(state.points(), state.piles, state.sweeps, strict=True):
        in_cards, for_sweeps = rules.points_of(pile), sweeps * rules.sweep
        sides.append(
            {
                "scoring": [[card, rules.points[card]] for card in in_order(pile) if rules.points[card]],
                "in_cards": in_cards,
                "for_sweeps": for_sweeps,
                "for_most": total - in_cards - for_sweeps,
                "total": total,
            }
        )
    return sides
