"""A view as numbers from 0 to 1: planes of 52 cards, then a few figures.

Sides are listed from the observer's own, in the order of play.
"""

import numpy as np

from tablic.deck import DECK
from tablic.light_typing import TYPE_CHECKING
from tablic.rl.actions import ACTIONS, Draft
from tablic.seating import Seating
from tablic.view import View

if TYPE_CHECKING:
    from numpy.typing import NDArray

_CARDS = len(DECK)
_PLANES = 6
"""The hand, the table, the unseen cards, the card being played, its take so far, and the last card played.
Each side's pile follows."""
_UNSEEN = slice(2 * _CARDS, 3 * _CARDS)
_MOVES = 48


def observation_size(seating: Seating) -> int:
    return _CARDS * (_PLANES + seating.sides) + 4 + 2 * seating.players + 4 * seating.sides


def observe(view: View, draft: Draft) -> "NDArray[np.float32]":
    players, sides = view.seating.players, view.seating.sides
    in_order = [(view.side + step) % sides for step in range(sides)]
    played, take = view.pending or (draft.card or view.replay, draft.take)
    piles = [view.captured[side] for side in in_order]
    last = [turn.card for turn in view.turns[-1:]]
    planes = [view.hand, view.table, (), [played] if played else (), take, last, *piles]
    ones = [_CARDS * plane + card.number for plane, cards in enumerate(planes) for card in cards]

    figures: list[float] = [
        view.pending is not None,
        view.replay is not None,
        view.stock / _MOVES,
        len(view.turns) / _MOVES,
    ]
    for seat in (view.mover, view.leader):
        figures += [(view.seat + step) % players == seat for step in range(players)]
    for side in in_order:
        figures += [
            len(view.captured[side]) / _CARDS,
            view.sweeps[side] / (_MOVES // 2 + 1),
            min(1, view.scores[side] / view.target),
            view.last_capture == side,
        ]

    observation = np.zeros(observation_size(view.seating), np.float32)
    observation[_UNSEEN] = 1
    observation[[_UNSEEN.start + index % _CARDS for index in ones]] = 0
    observation[ones] = 1
    observation[-len(figures) :] = figures
    return observation


def action_mask(legal: list[int]) -> "NDArray[np.int8]":
    mask = np.zeros(ACTIONS, np.int8)
    mask[legal] = 1
    return mask
