"""A game is its decisions, in order: moves, and answers to whether a short move is challenged."""

from typing import Any

from tablic.game import Game
from tablic.moves import Move

Decision = Move | bool


def make(game: Game, decision: Decision) -> None:
    """Raises IllegalMove, and then changes nothing."""
    if isinstance(decision, Move):
        game.play(decision)
    else:
        game.answer(decision)


def as_answer(decision: Decision) -> dict[str, Any]:
    """As a bot would write it."""
    if isinstance(decision, Move):
        return {"card": decision.card, "take": list(decision.take)}
    return {"challenge": decision}


def are_alike(one: Decision, other: Decision) -> bool:
    if isinstance(one, Move) and isinstance(other, Move):
        return one.card == other.card and set(one.take) == set(other.take)
    return one is other
