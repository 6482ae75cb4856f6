"""Finishes a deal in which, when play closes, the person has played their last card."""

from collections.abc import Iterator
from itertools import islice

from arena.evenings.scoring import lead_of
from tablic.game import Game
from tablic.referee.decisions import Decision, make

MAX_ENDINGS = 2000
"""The search runs under the evening's lock."""


def worst_ending(game: Game, seat: int) -> list[Decision] | None:
    """Returns the last decisions that give a seat its lowest lead, so that stopping the bots never pays.

    None if the seat has a card to play, if a tie could call for another round, or if there are too many ways.
    """
    state = game.round
    is_on_the_table = state.pending is not None and state.mover == seat  # it stays in the hand until answered
    if state.stock or len(state.hands[seat]) > is_on_the_table:
        return None
    endings = list(islice(_endings(game, []), MAX_ENDINGS + 1))
    if len(endings) > MAX_ENDINGS or not all(end.over for end, _ in endings):
        return None
    side = game.seating.side(seat)
    return min(endings, key=lambda ending: lead_of(ending[0].scores, side))[1]


def _endings(game: Game, made: list[Decision]) -> Iterator[tuple[Game, list[Decision]]]:
    """Yields every way to end the last round. A line that can't be followed ends with its game unfinished."""
    state = game.round
    if game.over or state.stock or (not state.pending and state.options().more):
        yield game, made
        return
    decisions: list[Decision] = [False, True] if state.pending else [*state.options().moves]
    for decision in decisions:
        following = game.copy()
        make(following, decision)
        yield from _endings(following, [*made, decision])
