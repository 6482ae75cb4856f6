"""Deals the unseen cards, many times at once."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from tablic.deck import DECK, Card
from tablic.moves import best_take
from tablic.round import HAND_SIZE
from tablic.rules import Rules
from tablic.simulation.takes import Ints, takes_for
from tablic.view import View

KEPT_POINT = 0.5
"""A point that is still in a hand is partly won already."""
_CARD = 0.2
"""In points, for its part in the bonus for most cards."""
_MIN_ODDS = 0.1
"""A seat may have held a card back on purpose."""
_ODDS_FALL = 2.5
_CROWDED = 12


def known_cards(view: View, seat: int) -> Sequence[Card]:
    if seat == view.seat:
        return view.hand
    shown = view.pending.card if view.pending else view.replay
    return [shown] if shown and seat == view.mover else []


def even_deals(view: View, deals: int, dice: Generator) -> Ints:
    """Gives a row for each deal, as places in `Takes.deck`: the hidden hands by seat, and then the stock."""
    place = takes_for(view.rules).place
    unseen = np.array([place[card] for card in view.unseen], np.int64)
    return dice.permuted(np.tile(unseen, (deals, 1)), axis=1)


def likely_deals(view: View, deals: int, dice: Generator, odds: Sequence[Sequence[float]]) -> Ints:
    """Gives such rows too, but draws each seat's hand by its `odds` for each place."""
    left, hands = even_deals(view, deals, dice), []
    for seat, size in enumerate(view.hand_sizes):
        if hidden := size - len(known_cards(view, seat)):
            # Sorting by these draws without replacement, each card in proportion to its odds.
            waits = dice.exponential(size=left.shape) / np.take(odds[seat], left)
            left = np.take_along_axis(left, waits.argsort(axis=1), axis=1)
            hands.append(left[:, :hidden])
            left = left[:, hidden:]
    return np.concatenate([*hands, dice.permuted(left, axis=1)], axis=1)


def odds_of_holding(view: View) -> list[list[float]]:
    """Lowers a card's odds by each move of this deal in which the seat would have won more with it."""
    rules, place, players = view.rules, takes_for(view.rules).place, view.seating.players
    odds, table = [[1.0] * len(DECK) for _ in range(players)], list(view.table)
    since_dealt = len(view.turns) % (HAND_SIZE * players)
    for turn in reversed(view.turns[len(view.turns) - since_dealt :]):
        table = [*table, *turn.take] if turn.take else [card for card in table if card != turn.card]
        if turn.seat == view.seat or len(table) > _CROWDED:
            continue
        won = _gain(rules, turn.card, turn.take, table)
        for card in view.unseen:
            missed = max(0, _gain(rules, card, best_take(rules, card, table), table) - won)
            odds[turn.seat][place[card]] *= _MIN_ODDS + (1 - _MIN_ODDS) * math.exp(-_ODDS_FALL * missed)
    return odds


def _gain(rules: Rules, card: Card, take: Sequence[Card], table: Sequence[Card]) -> float:
    if not take:
        return 0
    sweep = rules.sweep if len(take) == len(table) else 0
    return rules.points_of(take) + (1 - KEPT_POINT) * rules.points[card] + _CARD * (len(take) + 1) + sweep
