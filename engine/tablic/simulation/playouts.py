"""Rounds played side by side. All have the same seat to move and the same number of cards in each hand."""

import random as shared_random
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.random import Generator, default_rng

from tablic.deck import DECK, Card
from tablic.light_typing import TYPE_CHECKING
from tablic.moves import Move
from tablic.round import HAND_SIZE
from tablic.simulation.hands import KEPT_POINT, even_deals, known_cards, likely_deals, odds_of_holding
from tablic.simulation.takes import Ints, counts_of, dearest, takes_for
from tablic.view import View

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MAX_ROUNDS = 4000
"""At a time, so that the arrays stay in the processor's cache."""


def play_out(view: View, moves: Sequence[Move], deals: int, random: Random | None = None) -> Ints:
    """Plays the round to its end after each move, in the same `deals` samples of the unseen cards.

    Returns the round's points, by move, deal and side. The moves must be legal for `view.mover`, and a short
    one stands. After it, each seat takes the most that it can, or lays down its cheapest card.
    """
    dice, parts = _dice(random), []
    for size in _batches(moves, deals):
        rounds = Rounds(view, moves, even_deals(view, size, dice))
        while not rounds.over:
            rounds.play_greedily()
        parts.append(rounds.points().T.reshape(len(moves), size, -1))
    return np.concatenate(parts, axis=1)


def leads(view: View, moves: Sequence[Move], deals: int, random: Random | None = None) -> list[float]:
    """Estimates, for each move, your side's lead in this round over the mean of the other sides.

    It plays as `play_out` does, with two changes that make it a better guide. A seat seldom holds a card that
    it would have played by now. And play stops one lap into the next hands, since the rest is mostly noise.
    """
    dice, odds, totals = _dice(random), odds_of_holding(view), np.zeros((view.seating.sides, len(moves)))
    for size in _batches(moves, deals):
        rounds = Rounds(view, moves, likely_deals(view, size, dice, odds))
        for _ in range(sum(view.hand_sizes) - 1 + view.seating.players):
            if not rounds.over:
                rounds.play_greedily()
        totals += rounds.outlook().reshape(-1, len(moves), size).sum(axis=2)
    own = totals[view.side]
    return list(map(float, (own - (totals.sum(axis=0) - own) / (view.seating.sides - 1)) / deals))


def _dice(random: Random | None) -> Generator:
    return default_rng((random or shared_random).getrandbits(64))


def _batches(moves: Sequence[Move], deals: int) -> list[int]:
    if deals < 1 or not moves:
        raise ValueError("a simulation needs at least one move and one deal")
    most = max(1, _MAX_ROUNDS // len(moves))
    return [min(most, deals - done) for done in range(0, deals, most)]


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

    def play_greedily(self, bonus: Ints | None = None) -> tuple[Ints, Ints]:
        """Makes a move in each round, and returns the cards played and their takes, as sets.

        `bonus` favours some cards, in 64ths of a point, by place in the hand and by round.
        """
        takes, table, hand = self._takes, self.table, self._hands[self._mover]
        entries = takes.rows(table) + (hand >> 2)
        reach, own = takes.reach[entries] & table, takes.points[hand]
        cards = np.bitwise_count(reach)
        points = takes.points_of(reach) + own + np.int16(self._view.rules.sweep) * (reach == table)
        gain = np.where(cards, points.astype(np.int32) << 6 | cards, -own)
        if bonus is not None:
            gain = gain + bonus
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

    def outlook(self) -> "NDArray[np.float64]":
        """Returns each side's points so far, with a share of those in its hands and of the most cards."""
        if self.over:
            return self.points().astype(np.float64)
        rules, sizes = self._view.rules, np.bitwise_count(self._piles).astype(np.float64)
        odds = np.exp((sizes - sizes.max(axis=0)) / np.sqrt(len(DECK) - sizes.sum(axis=0)))
        points: NDArray[np.float64] = rules.most_cards * odds / odds.sum(axis=0)
        points += self._takes.points_of(self._piles) + rules.sweep * self._sweeps
        for seat, hand in enumerate(self._hands):
            points[self._view.seating.side(seat)] += KEPT_POINT * self._takes.points[hand].sum(axis=0)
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
        known = known_cards(view, seat)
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
