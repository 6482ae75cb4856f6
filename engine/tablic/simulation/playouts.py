"""Rounds played side by side. All have the same seat to move and the same number of cards in each hand."""

import random as shared_random
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.random import default_rng

from tablic.deck import Card
from tablic.light_typing import TYPE_CHECKING
from tablic.moves import Move
from tablic.round import HAND_SIZE
from tablic.simulation.takes import Ints, counts_of, dearest, takes_for
from tablic.view import View

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MOST_ROUNDS = 4000
"""At a time, so that the arrays stay in the processor's cache."""


def play_out(view: View, moves: Sequence[Move], deals: int, random: Random | None = None) -> Ints:
    """Plays the round to its end after each move, in the same `deals` samples of the unseen cards.

    Returns the round's points, by move, deal and side. The moves must be legal for `view.mover`, and a short
    one stands. After it, each seat takes the most that it can, or lays down its cheapest card.
    """
    if deals < 1 or not moves:
        raise ValueError("play_out needs at least one move and one deal")
    dice = default_rng((random or shared_random).getrandbits(64))
    place, at_a_time = takes_for(view.rules).place, max(1, _MOST_ROUNDS // len(moves))
    unseen = np.array([place[card] for card in view.unseen], np.int64)
    parts = []
    for done in range(0, deals, at_a_time):
        hidden = dice.permuted(np.tile(unseen, (min(at_a_time, deals - done), 1)), axis=1)
        rounds = Rounds(view, moves, hidden)
        while not rounds.over:
            rounds.play_greedily()
        parts.append(rounds.points().T.reshape(len(moves), len(hidden), -1))
    return np.concatenate(parts, axis=1)


def leads(view: View, moves: Sequence[Move], deals: int, random: Random | None = None) -> list[float]:
    """Returns, for each move, your side's mean lead over the other sides once the round is played out."""
    points = play_out(view, moves, deals, random).mean(axis=1)
    own = points[:, view.side]
    return list(map(float, own - (points.sum(axis=1) - own) / (view.seating.sides - 1)))


class Rounds:
    """A round for each move and each row of `hidden`, in which that move has been made.

    A row holds the unseen cards, as places in `Takes.deck`: the other hands by seat, and then the stock.
    """

    def __init__(self, view: View, moves: Sequence[Move], hidden: Ints) -> None:
        self._view, self._takes, self._deals = view, takes_for(view.rules), len(hidden)
        self._each = np.arange(len(moves) * len(hidden))
        self._stock = np.tile(hidden.T, len(moves))
        self._hands = [self._first_hand(seat, moves) for seat in range(view.seating.players)]
        self.table = np.full(len(self._each), self._set(view.table))
        self._piles = np.array([np.full(len(self._each), self._set(pile)) for pile in view.captured])
        self._sweeps = np.array([np.full(len(self._each), count) for count in view.sweeps])
        dealer = (view.leader - 1) % view.seating.players
        last = view.seating.side(dealer) if view.last_capture is None else view.last_capture
        self._last_capture = np.full(len(self._each), last)
        self._mover, self.over = view.mover, False
        played = np.repeat([self._set([move.card]) for move in moves], len(hidden))
        self._settle(played, np.repeat([self._set(move.take) for move in moves], len(hidden)))

    def play_greedily(self) -> tuple[Ints, Ints]:
        """Makes a move in each round, and returns the cards played and their takes, as sets."""
        takes, table, hand = self._takes, self.table, self._hands[self._mover]
        entries = takes.rows(table) + (hand >> 2)
        reach, own = takes.reach[entries] & table, takes.points[hand]
        cards = np.bitwise_count(reach)
        points = takes.points_of(reach) + own + np.int16(self._view.rules.sweep) * (reach == table)
        gain = np.where(cards, points.astype(np.int32) << 6 | cards, -own)
        # The largest key names the best card, and of equals the lowest, with its place in the hand.
        keys = (gain << 9) - (hand << 3) + np.arange(len(hand))[:, None]
        chosen = (keys.max(axis=0) & 7) * len(table) + self._each
        take, counts = reach.take(chosen), takes.counts[entries.take(chosen)]
        # A take may leave some cards of a rank that it draws on.
        partial = np.flatnonzero((counts_of(take) ^ counts) & ~takes.riders & np.where(counts, -1, 0))
        if len(partial):
            take[partial] = dearest(take[partial], counts[partial]) | take[partial] & takes.riders
        played = 1 << hand.take(chosen)
        hand.put(chosen, hand[-1].copy())
        self._hands[self._mover] = hand[:-1]
        self._settle(played, take)
        return played, take

    def points(self) -> Ints:
        """Returns the points of the finished rounds, by side."""
        rules, sides = self._view.rules, np.arange(len(self._piles))[:, None]
        piles = self._piles | np.where(self._last_capture == sides, self.table, 0)
        sizes = np.bitwise_count(piles)
        is_largest = sizes == sizes.max(axis=0)
        bonus = np.where(is_largest & (np.count_nonzero(is_largest, axis=0) == 1), rules.most_cards, 0)
        points: Ints = self._takes.points_of(piles) + rules.sweep * self._sweeps + bonus
        return points

    def _settle(self, played: Ints, take: Ints) -> None:
        view, took = self._view, take != 0
        side = view.seating.side(self._mover)
        won = np.where(took, played | take, 0)
        self._piles[side] |= won
        self.table = (self.table | played) ^ won
        np.putmask(self._last_capture, took, side)
        self._mover = (self._mover + 1) % len(self._hands)
        is_dealt_out = not len(self._hands[self._mover])
        self.over = is_dealt_out and not len(self._stock)
        if view.rules.last_card_sweep or not self.over:
            self._sweeps[side] += np.where(self.table, 0, 1)
        if is_dealt_out:
            size = min(HAND_SIZE, len(self._stock) // len(self._hands))
            for step in range(len(self._hands)):
                self._hands[(view.leader + step) % len(self._hands)] = self._draw(size)

    def _first_hand(self, seat: int, moves: Sequence[Move]) -> Ints:
        view, place = self._view, self._takes.place
        shown = view.pending.card if view.pending else view.replay
        known = view.hand if seat == view.seat else [shown] if shown and seat == view.mover else []
        if seat == view.mover and (wrong := next((move for move in moves if move.card not in known), None)):
            raise ValueError(f"{wrong.card} is not known to be in the mover's hand")
        kept: NDArray[np.int64] = np.array(
            [[place[card] for card in known if card != move.card] for move in moves], np.int64
        )
        return np.concatenate(
            [kept.T.repeat(self._deals, axis=1), self._draw(view.hand_sizes[seat] - len(known))]
        )

    def _draw(self, size: int) -> Ints:
        drawn, self._stock = self._stock[:size], self._stock[size:]
        return np.ascontiguousarray(drawn)

    def _set(self, cards: Sequence[Card]) -> int:
        return sum(1 << self._takes.place[card] for card in cards)
