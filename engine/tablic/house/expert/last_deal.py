"""Solves the last deal of two players, where the unseen cards are the opponent's hand."""

from collections.abc import Iterator, Sequence

from tablic import Move, View

from .tables import Heap, Tables

Hand = tuple[int, ...]
Option = tuple[int, Heap, int, int]
"""A move's place in the order of trying, the table after it, and the points and cards that it wins."""

_DECIDED = 100
"""Stands for any lead in cards that can't be caught up, so that more positions are alike."""
_ENDLESS = 1_000_000


class LastDeal:
    """Null-window alpha-beta with remembered bounds. Values are the mover's lead in the points still to win.

    With challenges on, short moves are left out: the opponent can turn any of them into a full one.
    """

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._options: list[dict[Heap, list[Option]]] = [{} for _ in range(tables.sorts)]
        self._bounds: dict[tuple[Hand, Hand, Heap, int, bool], tuple[int, int, Heap]] = {}

    def values(
        self, view: View, moves: Sequence[Move], needed: int, short: Sequence[bool]
    ) -> Iterator[float]:
        """Yields the viewer's lead if each move stands.

        After the first `needed`, a move that is no better than an earlier one gets only a value below that.
        """
        tables, rules, mover = self._tables, view.rules, view.mover
        other = [*view.unseen, *filter(None, [view.pending and view.pending.card])]
        mine, theirs = (view.hand, other) if mover == view.seat else (other, view.hand)
        waiting = tuple(sorted(tables.sort[card] for card in theirs))
        lead = len(view.captured[mover]) - len(view.captured[1 - mover])
        took_last = mover != view.leader if view.last_capture is None else view.last_capture == mover
        table, best = tables.heap(view.table), -_ENDLESS
        for index, (card, take) in enumerate(moves):
            rest = tuple(sorted(tables.sort[each] for each in mine if each != card))
            _, after, won, cards = self._option(table, tables.sort[card], tables.heap(take))
            if not waiting:
                won -= rules.sweep * (not after and not rules.last_card_sweep)
                value = won + self._leftovers(after, lead + cards, took_last or bool(take))
            else:
                position = waiting, rest, after, -lead - cards, not (took_last or take)
                floor = -_ENDLESS if index < needed else best
                value = won - self._value(position, won - floor, won - best if index else 0)
                value -= value == floor
            if not short[index]:
                best = max(best, value)
            yield value if mover == view.seat else -value

    def _value(self, position: tuple[Hand, Hand, Heap, int, bool], ceiling: int, guess: int) -> int:
        """Exact if it is below the ceiling."""
        low, high, guess = -_ENDLESS, ceiling, guess if abs(guess) < _ENDLESS // 2 else 0
        while low < high:
            need = min(max(guess, low + 1), high)
            guess = self._search(*position, need)
            low, high = (guess, high) if guess >= need else (low, guess)
        return low

    def _search(self, hand: Hand, other: Hand, table: Heap, lead: int, took_last: bool, need: int) -> int:
        """A lower bound if it is at least `need`, and otherwise an upper bound."""
        tables = self._tables
        if not other:
            return self._last_card(hand[0], table, lead, took_last)
        in_play = len(hand) + len(other) + (table >> tables.cards_shift & 0xFF)
        if abs(lead) > in_play:
            lead = _DECIDED if lead > 0 else -_DECIDED
        key = hand, other, table, lead, took_last
        low, high, favourite = self._bounds.get(key) or (-_ENDLESS, _ENDLESS, -1)
        if low >= need:
            return low
        if high < need:
            return high

        tables.budget.spend(4 + len(hand))
        options, before = [], -1
        for index, sort in enumerate(hand):
            if sort != before:
                before, rest = sort, hand[:index] + hand[index + 1 :]
                for order, after, won, cards in self._options[sort].get(table) or self._list(table, sort):
                    options.append((-_ENDLESS if after == favourite else order, after, won, cards, rest))
        options.sort()
        best = -_ENDLESS
        for _, after, won, cards, rest in options:
            value = won - self._search(
                other, rest, after, -lead - cards, not (cards or took_last), won - need + 1
            )
            if value >= need:
                self._bounds[key] = value, high, after
                return value
            if value > best:
                best = value
        self._bounds[key] = low, best, favourite
        return best

    def _last_card(self, sort: int, table: Heap, lead: int, took_last: bool) -> int:
        """Any take wins the whole table."""
        rules = self._tables.rules
        _, after, _, cards = (self._options[sort].get(table) or self._list(table, sort))[0]
        sweep = rules.sweep if rules.last_card_sweep and not after else 0
        return sweep + self._leftovers(table + self._tables.unit[sort], lead, took_last or cards > 0)

    def _leftovers(self, table: Heap, lead: int, took_last: bool) -> int:
        tables = self._tables
        points, cards = table >> tables.points_shift, table >> tables.cards_shift & 0xFF
        if not took_last:
            points, cards = -points, -cards
        lead += cards
        return points + tables.rules.most_cards * ((lead > 0) - (lead < 0))

    def _list(self, table: Heap, sort: int) -> list[Option]:
        tables = self._tables
        tables.budget.spend(3)
        takes = tables.takes(table, sort, short=not tables.rules.challenges)
        options = self._options[sort][table] = sorted([self._option(table, sort, take) for take in takes])
        return options

    def _option(self, table: Heap, sort: int, take: Heap) -> Option:
        tables = self._tables
        if not take:
            return tables.points[sort], table + tables.unit[sort], 0, 0
        won = (take >> tables.points_shift) + tables.points[sort] + tables.rules.sweep * (take == table)
        cards = (take >> tables.cards_shift & 0xFF) + 1
        return -4 * won - cards, table - take, won, cards
