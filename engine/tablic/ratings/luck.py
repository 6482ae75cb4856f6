"""How many points the cards were worth to each side of a game, beyond what it could expect.

Each time that hands are dealt, they are played out quickly, and so are other deals of the same unseen cards.
Luck is the difference. Its mean is zero whatever the bots do, since the playouts don't depend on them.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablic.deck import DECK
from tablic.round import FIRST_TABLE, HAND_SIZE, Round
from tablic.rules import Rules
from tablic.seating import Seating
from tablic.simulation.playouts import Rounds
from tablic.simulation.takes import Ints, takes_for
from tablic.view import View

Points = NDArray[np.float64]

_PLAYOUTS = 32
"""Of the real hands, and as many of other deals."""
_RANDOMNESS = 24
"""Of a playout's choices, in 64ths of a point, so that the value doesn't hang on one style of play."""
_CARDS_SHARE = 0.06
"""What one card adds to the chance of having most cards."""
_MAX_DEALS_AT_A_TIME = 40


class _Deal(NamedTuple):
    """A round just before hands are dealt. Cards are places in `Takes.deck`, and sets of them are bits."""

    game: int
    leader: int
    table: int
    unseen: list[int]
    """In the order in which they are dealt."""


def luck_of_games(rules: Rules, seating: Seating, games: Sequence[Mapping[str, Any]]) -> Points:
    """Returns each side's luck in points, by game and side. The games are as they stand in a record."""
    luck = np.zeros((len(games), seating.sides))
    by_stage = defaultdict(list)
    for number, game in enumerate(games):
        for deal in _deals_of(rules, seating, number, game):
            by_stage[len(deal.unseen)].append(deal)
    for deals in by_stage.values():
        for start in range(0, len(deals), _MAX_DEALS_AT_A_TIME):
            some = deals[start : start + _MAX_DEALS_AT_A_TIME]
            for deal, by_turn in zip(some, _luck_of_deals(rules, seating, some), strict=True):
                luck[deal.game] += np.roll(by_turn, deal.leader)
    return luck


def _deals_of(rules: Rules, seating: Seating, number: int, game: Mapping[str, Any]) -> Iterator[_Deal]:
    place = takes_for(rules).place
    for played in game["rounds"]:
        deck = [place[card] for card in played["deck"]]
        table, dealt = sum(1 << card for card in deck[:FIRST_TABLE]), FIRST_TABLE
        for count, move in enumerate([*played["moves"], None], FIRST_TABLE):
            if count == dealt < len(DECK):
                yield _Deal(number, played["leader"], table, deck[dealt:])
                dealt += HAND_SIZE * seating.players
            if move:
                table ^= sum(1 << place[card] for card in move["take"] or [move["card"]])


def _luck_of_deals(rules: Rules, seating: Seating, deals: Sequence[_Deal]) -> Points:
    """Returns the luck by deal and side, with the leader's side first."""
    dice = np.random.default_rng(deals[0].unseen)
    unseen = np.array([deal.unseen for deal in deals])[:, None, :].repeat(2 * _PLAYOUTS, axis=1)
    unseen[:, _PLAYOUTS:] = dice.permuted(unseen[:, _PLAYOUTS:], axis=2)
    tables = np.repeat([deal.table for deal in deals], 2 * _PLAYOUTS)
    hands = _Hands(rules, seating, tables, unseen.reshape(len(tables), -1))
    values = hands.play_out(dice).reshape(seating.sides, len(deals), 2, _PLAYOUTS).mean(axis=3)
    luck: Points = (values[:, :, 0] - values[:, :, 1]).T
    return luck


class _Hands(Rounds):
    """One deal of hands on each of many tables, with seat 0 to lead and the piles still empty."""

    def __init__(self, rules: Rules, seating: Seating, tables: Ints, unseen: Ints) -> None:
        self._view, self._takes = View.of(Round(rules, DECK, seating)), takes_for(rules)
        self._each, self.table = np.arange(len(tables)), tables
        self._size = min(HAND_SIZE, unseen.shape[1] // seating.players)
        self._stock = unseen.T[: self._size * seating.players]
        self._is_last = unseen.shape[1] == len(self._stock)
        self._hands = [self._draw(self._size) for _ in range(seating.players)]
        self._piles, self._sweeps = np.zeros((2, seating.sides, len(tables)), np.int64)
        self._last_capture = np.full(len(tables), seating.side(seating.players - 1))
        self._mover, self.over = 0, False

    def play_out(self, dice: np.random.Generator) -> Points:
        """Returns the points that each side takes, with each card's share in the bonus for most cards."""
        rules = self._view.rules
        for cards in range(self._size, 0, -1):
            for _seat in self._hands:
                self.play_greedily(
                    (_RANDOMNESS * dice.gumbel(size=(cards, len(self._each)))).astype(np.int64)
                )
        sides = np.arange(len(self._piles))[:, None]
        piles = self._piles | np.where(self._is_last & (self._last_capture == sides), self.table, 0)
        cards_worth = _CARDS_SHARE * rules.most_cards * np.bitwise_count(piles)
        points: Points = self._takes.points_of(piles) + rules.sweep * self._sweeps + cards_worth
        return points
