"""The moves that a request lists: all of them, or on a crowded table a useful few."""

from collections.abc import Sequence

from tablic.capture import every_pick, ways_to_pick
from tablic.capture.counts import TWO_OR_MORE
from tablic.deck import Card, card_number, in_order
from tablic.light_typing import NamedTuple
from tablic.moves import LAY_DOWNS, Move
from tablic.rules import Rules

MAX_OPTIONS = 200
_REMEMBERED_TABLE = 6
"""Tables of up to this many cards come up again and again, so their takes are cached."""
_new_tuple = tuple.__new__  # twice as fast as calling a NamedTuple


class Options(NamedTuple):
    moves: list[Move]
    more: bool
    """Whether legal moves were left out."""


def options(rules: Rules, hand: Sequence[Card], table: Sequence[Card]) -> Options:
    """Returns the moves to offer, sorted by card, then with larger takes first, then by the take's cards."""
    capture = rules.capture
    hand, counts = in_order(hand), capture.counts(table)
    is_small, room, found = len(table) <= _REMEMBERED_TABLE, MAX_OPTIONS - len(hand), {}
    has_two_of_a_kind = counts & TWO_OR_MORE
    for card in hand:
        taker = capture.taker[card]
        for take in taker.few_takes(counts & taker.usable) if is_small else taker.takes(counts):
            ways = ways_to_pick(take, counts) if has_two_of_a_kind else 1
            room -= ways
            if room < 0:
                return Options(_one_take_a_card(rules, hand, table), True)
            if card not in found:
                found[card] = [(take, ways)]
            else:
                found[card].append((take, ways))
    moves = []
    for card in hand:
        if card in found:
            moves += _moves(rules, card, found[card], table)
        moves.append(LAY_DOWNS[card])
    return _new_tuple(Options, (moves, False))


def replay_options(rules: Rules, card: Card, table: Sequence[Card]) -> Options:
    """Returns the options after a challenge: the same card, with takes that are not short."""
    capture = rules.capture
    counts, room, takes = capture.counts(table), MAX_OPTIONS, []
    for take in capture.taker[card].full_takes(counts):
        ways = ways_to_pick(take, counts)
        room -= ways
        if room < 0:
            return Options(_one_take_a_card(rules, [card], table)[:1], True)
        takes.append((take, ways))
    return Options(_moves(rules, card, takes, table), False)


def _moves(rules: Rules, card: Card, takes: Sequence[tuple[int, int]], table: Sequence[Card]) -> list[Move]:
    """Lists a card's moves. Each take comes with the number of ways to pick its cards."""
    capture, picks, piles = rules.capture, [], None
    for take, ways in takes:
        if ways == 1:
            picks.append(capture.pick(take, table))
        else:
            piles = piles or capture.piles(table)
            picks += every_pick(take, piles)
    if len(picks) == 1:
        return [_new_tuple(Move, (card, picks[0]))]
    picks.sort(key=lambda picked: (-len(picked), *map(card_number, picked)))
    return [_new_tuple(Move, (card, picked)) for picked in picks]


def _one_take_a_card(rules: Rules, hand: Sequence[Card], table: Sequence[Card]) -> list[Move]:
    capture = rules.capture
    counts, heaviest_first = capture.counts(table), capture.heaviest_first(table)
    moves = []
    for card in hand:
        if take := capture.taker[card].any_full_take(counts):
            moves.append(Move(card, capture.pick(take, heaviest_first)))
        moves.append(Move(card))
    return moves
