"""Rates moves by playing on from them in sampled deals. It works for any rules and seating."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from math import exp
from random import Random

from tablic import Move, View
from tablic.round import HAND_SIZE

from .budget import OutOfBudget
from .history import appeal, passed_over
from .tables import Heap, Tables

World = tuple[list[list[int]], list[int]]
"""Each seat's hand and the stock, as sorts."""

_KEPT_POINT = 0.5
"""A point still in a hand is partly won already."""
_CARD_SHARE = 0.04
"""Of the bonus for most cards, on top of what `appeal` counts for a card."""
_FIRST_GUESS = 12
"""It counts as this many deals, which steadies a short search."""
_FEWEST_LAPS = 3
_MAX_WORLDS = 2000


class Playouts:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._appeals: dict[Heap, list[float]] = {}

    def values(self, view: View, moves: Sequence[Move], needed: int, random: Random) -> list[float]:
        """The viewer's lead after each move. All meet the same deals, and the worst drop out early."""
        tables = self._tables
        self._appeals = {}
        firsts = [(tables.sort[card], tables.heap(take)) for card, take in moves]
        with tables.in_any_case():
            odds = [
                [0.1 + 0.9 * exp(-2.5 * passed) for passed in passed_over(tables, view, seat)]
                for seat in range(view.seating.players)
            ]
            totals = [_FIRST_GUESS * self._first_guess(view, odds, *first) for first in firsts]
        running, behind = list(range(len(moves))), {}
        worlds, next_cut = _FIRST_GUESS, tables.budget.left * 0.7
        with suppress(OutOfBudget):
            while worlds < _MAX_WORLDS:
                world = self._sample(view, odds, random)
                leads = [self._play_on(view, world, *firsts[index]) for index in running]
                for index, lead in zip(running, leads, strict=True):
                    totals[index] += lead
                worlds += 1
                if tables.budget.left < next_cut:
                    next_cut *= 0.6
                    running.sort(key=totals.__getitem__, reverse=True)
                    for index in running[max(3, len(running) * 2 // 3) :]:
                        if index >= needed:
                            behind[index] = (totals[running[0]] - totals[index]) / worlds
                            running.remove(index)
        best = max(totals[index] for index in running) / worlds
        return [
            best - behind[index] - 1e-6 if index in behind else total / worlds
            for index, total in enumerate(totals)
        ]

    def _first_guess(self, view: View, odds: list[list[float]], sort: int, take: Heap) -> float:
        """What the move wins, against what the next player may be expected to win after it."""
        tables, seating = self._tables, view.seating
        table, following = tables.heap(view.table), (view.mover + 1) % seating.players
        after = table - take if take else table + tables.unit[sort]
        gains = [max(0, gain) for gain in self._appeals.get(after) or self._appeals_of(after)]
        tables.budget.spend(15)
        if following == view.seat and view.hand:
            reply = max(gains[tables.sort[card]] for card in view.hand)
        else:
            unseen = sorted((tables.sort[card] for card in view.unseen), key=gains.__getitem__, reverse=True)
            size = view.hand_sizes[following] or min(HAND_SIZE, view.stock)
            reply, none_better, weight = 0.0, 1.0, sum(odds[following][each] for each in unseen)
            for each in takewhile(gains.__getitem__, unseen):
                held = min(1, size * odds[following][each] / weight)
                reply += none_better * held * gains[each]
                none_better, weight = none_better * (1 - held), weight - odds[following][each]
        own, next_ones = (
            1 if seating.side(seat) == view.side else -1 / (seating.sides - 1)
            for seat in (view.mover, following)
        )
        return own * self._gain(table, sort, take) + next_ones * reply

    def _gain(self, table: Heap, sort: int, take: Heap) -> float:
        tables = self._tables
        cards = _CARD_SHARE * tables.rules.most_cards * ((take >> tables.cards_shift & 0xFF) + bool(take))
        return appeal(tables, table, sort, take) + cards - _KEPT_POINT * tables.points[sort]

    def _sample(self, view: View, odds: list[list[float]], random: Random) -> World:
        """A card that a seat would gladly have played is less likely to be in its hand."""
        sort = self._tables.sort
        pool = [sort[card] for card in view.unseen]
        self._tables.budget.spend(10 + len(pool))
        hands = []
        for seat, size in enumerate(view.hand_sizes):
            shown = [view.pending.card] if view.pending and seat == view.mover else []
            hand = [sort[card] for card in (view.hand if seat == view.seat else shown)]
            while len(hand) < size:
                index = int(random.random() * len(pool))
                if random.random() < odds[seat][pool[index]]:
                    hand.append(pool.pop(index))
            hands.append(hand)
        random.shuffle(pool)
        return hands, pool

    def _play_on(self, view: View, world: World, sort: int, take: Heap) -> float:
        """To a lap past the end of the deal, with everyone making the move that looks best."""
        tables, rules, players, sides = self._tables, view.rules, view.seating.players, view.seating.sides
        hands, stock = [hand[:] for hand in world[0]], world[1]
        table, seat, unit = tables.heap(view.table), view.mover, tables.unit
        piles, sweeps = [0] * sides, [0] * sides
        last = (view.leader - 1) % players % sides if view.last_capture is None else view.last_capture
        left = sum(view.hand_sizes) + len(stock)
        moves = min(left, max(sum(view.hand_sizes) + players, _FEWEST_LAPS * players))
        tables.budget.spend(8 + 0.6 * moves)
        for number in range(moves):
            if not hands[seat]:
                size = min(HAND_SIZE, len(stock) // players)
                hands = [stock[each * size : (each + 1) * size] for each in range(players)]
                stock = stock[players * size :]
            if number:
                sort = max(hands[seat], key=(self._appeals.get(table) or self._appeals_of(table)).__getitem__)
                take = tables.best(table)[sort]
            hands[seat].remove(sort)
            if take:
                last = seat % sides
                piles[last] += take + unit[sort]
                table -= take
                sweeps[last] += not table and (number < left - 1 or rules.last_card_sweep)
            else:
                table += unit[sort]
            seat = (seat + 1) % players
        if moves == left:
            piles[last] += table
        points = [
            (pile >> tables.points_shift) + rules.sweep * n + 0.0
            for pile, n in zip(piles, sweeps, strict=True)
        ]
        for seat, hand in enumerate(hands):
            points[seat % sides] += _KEPT_POINT * sum(map(tables.points.__getitem__, hand))
        sizes = [
            len(had) + (pile >> tables.cards_shift & 0xFF)
            for had, pile in zip(view.captured, piles, strict=True)
        ]
        for side, share in enumerate(_chances_of_most(sizes)):
            points[side] += rules.most_cards * share
        return points[view.side] - (sum(points) - points[view.side]) / (sides - 1)

    def _appeals_of(self, table: Heap) -> list[float]:
        tables = self._tables
        tables.budget.spend(8)
        appeals = self._appeals[table] = [self._gain(table, *move) for move in enumerate(tables.best(table))]
        return appeals


def _chances_of_most(sizes: list[int]) -> list[float]:
    open_cards, most = 52 - sum(sizes), max(sizes)
    if not open_cards:
        return [float(size == most and sizes.count(most) == 1) for size in sizes]
    odds = [exp((size - most) / open_cards**0.5) for size in sizes]
    total = sum(odds)
    return [each / total for each in odds]
