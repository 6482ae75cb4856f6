"""The moves that a request lists: all of them, or on a crowded table a useful few."""

from collections.abc import Sequence

from tablic.capture import every_pick, ways_to_pick
from tablic.deck import Card, in_order
from tablic.light_typing import NamedTuple
from tablic.moves import Move
from tablic.rules import Rules

MOST_OPTIONS = 200


class Options(NamedTuple):
    moves: list[Move]
    more: bool
    """Whether legal moves were left out."""


def options(rules: Rules, hand: Sequence[Card], table: Sequence[Card]) -> Options:
    """Sorted by card, then with larger takes first, then by the take's cards."""
    capture = rules.capture
    hand, counts = in_order(hand), capture.counts(table)
    room = MOST_OPTIONS - len(hand)
    found = []
    for card in hand:
        takes = []
        for take in capture.taker[card].takes(counts):
            room -= ways_to_pick(take, counts)
            if room < 0:
                return Options(_one_take_a_card(rules, hand, table), True)
            takes.append(take)
        found.append(takes)
    piles = capture.piles(table)
    moves = []
    for card, takes in zip(hand, found, strict=True):
        if takes:
            moves += _moves(card, takes, piles)
        moves.append(Move(card))
    return Options(moves, False)


def replay_options(rules: Rules, card: Card, table: Sequence[Card]) -> Options:
    """The options after a challenge: the same card, with takes that are not short."""
    capture = rules.capture
    counts, room, takes = capture.counts(table), MOST_OPTIONS, []
    for take in capture.taker[card].full_takes(counts):
        room -= ways_to_pick(take, counts)
        if room < 0:
            return Options(_one_take_a_card(rules, [card], table)[:1], True)
        takes.append(take)
    return Options(_moves(card, takes, capture.piles(table)), False)


def _moves(card: Card, takes: Sequence[int], piles: Sequence[Sequence[Card]]) -> list[Move]:
    picks = [picked for take in takes for picked in every_pick(take, piles)]
    if len(picks) > 1:
        picks.sort(key=lambda picked: (-len(picked), [each.number for each in picked]))
    return [Move(card, picked) for picked in picks]


def _one_take_a_card(rules: Rules, hand: Sequence[Card], table: Sequence[Card]) -> list[Move]:
    capture = rules.capture
    counts, heaviest_first = capture.counts(table), capture.heaviest_first(table)
    moves = []
    for card in hand:
        if take := capture.taker[card].any_full_take(counts):
            moves.append(Move(card, capture.pick(take, heaviest_first)))
        moves.append(Move(card))
    return moves
