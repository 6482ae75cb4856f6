"""Rates moves by playing on from them in sampled deals. It works for any rules and seating."""

from collections.abc import Sequence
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
_FEWEST_LAPS = 3
_MOST_WORLDS = 2000


class Playouts:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._appeals: dict[Heap, list[float]] = {}

    def values(self, view: View, moves: Sequence[Move], needed: int, random: Random) -> list[float]:
        """The viewer's lead after each move. All meet the same deals, and the worst drop out early."""
        tables = self._tables
        self._appeals = {}
        odds = [
            [0.1 + 0.9 * exp(-2.5 * passed) for passed in passed_over(tables, view, seat)]
            for seat in range(view.seating.players)
        ]
        firsts = [(tables.sort[card], tables.heap(take)) for card, take in moves]
        totals, running = [0.0] * len(moves), list(range(len(moves)))
        behind: dict[int, float] = {}
        worlds, next_cut = 0, tables.budget.left * 0.7
        try:
            while worlds < _MOST_WORLDS:
                world = self._sample(view, odds, random)
                leads = [self._play_on(view, world, *firsts[index]) for index in running]
                for index, lead in zip(running, leads, strict=True):
                    totals[index] += lead
                worlds += 1
                if tables.budget.left < next_cut and worlds >= 8:
                    next_cut *= 0.6
                    running.sort(key=totals.__getitem__, reverse=True)
                    for index in running[max(3, len(running) * 2 // 3) :]:
                        if index >= needed:
                            behind[index] = (totals[running[0]] - totals[index]) / worlds
                            running.remove(index)
        except OutOfBudget:
            if worlds < 3:
                raise
        best = max(totals[index] for index in running) / worlds
        return [
            best - behind[index] - 1e-6 if index in behind else total / worlds
            for index, total in enumerate(totals)
        ]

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
        tables.budget.spend(10 + moves)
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
        tables.budget.spend(5)
        appeals = self._appeals[table] = [
            appeal(tables, table, sort, take) - _KEPT_POINT * tables.points[sort] * bool(take) / 2
            for sort, take in enumerate(tables.best(table))
        ]
        return appeals


def _chances_of_most(sizes: list[int]) -> list[float]:
    open_cards, most = 52 - sum(sizes), max(sizes)
    if not open_cards:
        return [float(size == most and sizes.count(most) == 1) for size in sizes]
    odds = [exp((size - most) / open_cards**0.5) for size in sizes]
    total = sum(odds)
    return [each / total for each in odds]
