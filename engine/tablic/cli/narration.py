"""Moves and scores in words, for `show` and `play`."""

from collections.abc import Sequence

from tablic.deck import as_text
from tablic.moves import Move
from tablic.round import Round
from tablic.seating import Seating
from tablic.turn import Turn


def side_names(seating: Seating, seat_names: Sequence[str]) -> list[str]:
    return [" and ".join(seat_names[side :: seating.sides]) for side in range(seating.sides)]


def told_turn(turn: Turn, seat_names: Sequence[str], *, swept: bool) -> str:
    text = f"{seat_names[turn.seat]}: {Move(turn.card, turn.take)}{', a sweep' if swept else ''}"
    if turn.challenged:
        withdrawn = f"took {as_text(turn.challenged.take)}" if turn.challenged.take else "was laid down"
        text += f" (it first {withdrawn}, and {seat_names[turn.challenged.by]} challenged)"
    return text


def told_points(state: Round, sides: Sequence[str]) -> list[str]:
    lines = []
    for name, total, pile, sweeps in zip(sides, state.points(), state.piles, state.sweeps, strict=True):
        in_cards, for_sweeps = state.rules.points_of(pile), sweeps * state.rules.sweep
        bonus = total - in_cards - for_sweeps
        extras = f" + {for_sweeps} for sweeps" if for_sweeps else ""
        if bonus:
            extras += f" + {bonus} for most cards"
        lines.append(f"{name}: {total} = {in_cards} in {len(pile)} cards{extras}")
    return lines


def told_scores(scores: Sequence[int], sides: Sequence[str]) -> str:
    return ", ".join(f"{name} {score}" for name, score in zip(sides, scores, strict=True))
