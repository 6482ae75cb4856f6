"""The `values` of an answer: what a bot thinks its options are worth. They are as private as its log."""

import json
import math
import reprlib
from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any, TypedDict

from tablic.deck import card, cards, in_order
from tablic.errors import IllegalMove
from tablic.moves import Move
from tablic.referee.answers import read_move
from tablic.round import Round
from tablic.view import MAX_VALUES

MAX_KEPT = 12
"""Of one answer, besides each card's best and the move that was played."""


class Value(TypedDict):
    card: str
    take: list[str]
    value: float


class Valued(TypedDict):
    """The values of one decision, best first."""

    request: int
    """The seat's request that it answers, counting from 0 for `start`."""
    values: list[Value]


class GameValued(Valued):
    game: int
    """From 0."""
    seat: int


def read_values(given: object, state: Round, played: Move) -> tuple[list[Value], str]:
    """Returns the values to keep, best first, and a line for the log if some could not be read."""
    if not isinstance(given, list):
        return [], _ignored("they are not a list", given)
    problem = f"[values after the first {MAX_VALUES} were ignored]\n" if len(given) > MAX_VALUES else ""
    moves, more = state.options()
    listed = set(moves)
    found: dict[Move, float] = {}
    for each in given[:MAX_VALUES]:
        if (pair := _move_and_value(each)) is None:
            problem = problem or _ignored('each needs a "card", a "take" and a finite "value"', each)
        elif pair[0] in listed or (more and _uses_cards_at_hand(pair[0], state)):
            found[pair[0]] = pair[1]
        else:
            problem = problem or _ignored("this is not one of the options", each)
    kept: list[Value] = []
    cards_seen, played = set(), Move(played.card, in_order(played.take))
    for place, move in enumerate(sorted(found, key=lambda move: (-found[move], move != played))):
        if place < MAX_KEPT or move.card not in cards_seen or move == played:
            kept.append(Value(card=move.card, take=list(move.take), value=found[move]))
        cards_seen.add(move.card)
    return kept, problem


def values_as_text(values: Iterable[Value]) -> str:
    return "; ".join(
        f"{Move(card(each['card']), cards(each['take']))}: {each['value']:.10g}" for each in values
    )


def decisions_as_text(decisions: Sequence[Valued]) -> str:
    return "\n".join(f"Decision {each['request']}: {values_as_text(each['values'])}" for each in decisions)


class ValueLog:
    """Keeps the first and the last decisions of a game, in `size` bytes of JSON."""

    def __init__(self, size: int) -> None:
        self._head_room = self._tail_room = size // 2
        self._head: list[Valued] = []
        self._tail: deque[tuple[Valued, int]] = deque()

    def add(self, decision: Valued) -> None:
        size = len(json.dumps(decision))
        self._head_room -= size
        if self._head_room >= 0:
            self._head.append(decision)
            return
        self._tail.append((decision, size))
        self._tail_room -= size
        while self._tail_room < 0:
            self._tail_room += self._tail.popleft()[1]

    def kept(self) -> list[Valued]:
        return [*self._head, *(decision for decision, _ in self._tail)]


def _move_and_value(given: Any) -> tuple[Move, float] | None:
    try:
        move, value = read_move(given), given["value"]
        if type(value) in (int, float) and math.isfinite(value):
            return Move(move.card, in_order(move.take)), float(value)
    except (IllegalMove, AttributeError, KeyError, OverflowError, RecursionError):
        pass
    return None


def _uses_cards_at_hand(move: Move, state: Round) -> bool:
    """Stands in for judging a move that is not listed, which on a crowded table would be slow."""
    taken = set(move.take)
    return (
        move.card in state.hands[state.mover] and len(taken) == len(move.take) and taken <= set(state.table)
    )


def _ignored(why: str, given: object) -> str:
    return f"[values ignored: {why}: {reprlib.repr(given)}]\n"
