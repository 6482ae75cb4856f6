"""Judging and finding moves, given only a hand and a table."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tablic.capture import CARD_WEIGHT, FULL, INVALID, POINT_WEIGHT, SHORT, every_pick
from tablic.deck import FACES, Card, as_text, card_number, in_order
from tablic.errors import InvalidTake, NotOnTable, TakenTwice
from tablic.rules import Rules


class Move(NamedTuple):
    card: Card
    take: tuple[Card, ...] = ()
    """Empty for a lay-down."""

    def __str__(self) -> str:
        return f"{self.card} takes {as_text(self.take)}" if self.take else f"{self.card} is laid down"


def can_take(rules: Rules, card: Card, take: Iterable[Card]) -> bool:
    """Whether these cards split into one or more groups of the card's value."""
    counts = rules.capture.counts(take)
    return bool(counts) and rules.capture.taker[card].verdict(counts, counts) != INVALID


def is_short(rules: Rules, move: Move, table: Sequence[Card]) -> bool:
    """Whether the move leaves cards that it could have taken too. Raises IllegalMove for a wrong take."""
    card, take = move
    if len(set(take)) < len(take):
        raise TakenTwice(f"{next(each for each in take if take.count(each) > 1)} is in the take twice")
    for each in take:
        if each not in table:
            raise NotOnTable(f"{each} is not on the table, which holds {as_text(table) or 'nothing'}")
    capture = rules.capture
    taker = capture.taker[card]
    verdict = taker.verdict(capture.counts(table) & taker.usable, capture.counts(take))
    if verdict == INVALID:
        raise InvalidTake(f"{card} can't take {as_text(take)}: {_rule_of_taking(rules, move)}")
    return verdict == SHORT


def _rule_of_taking(rules: Rules, move: Move) -> str:
    if rules.faces == "rank" and any(each.rank in FACES for each in (move.card, *move.take)):
        return "a face takes, and is taken by, only a face of its own rank"
    value = " or ".join(map(str, rules.values[move.card.rank]))
    return f"a take must split into groups that each add up to {value}"


def legal_moves(
    rules: Rules, hand: Iterable[Card], table: Sequence[Card], *, short: bool = True
) -> Iterator[Move]:
    """Every legal move once, lazily: a crowded table has millions. `short=False` leaves out short ones."""
    capture = rules.capture
    counts, piles = capture.counts(table), capture.piles(table)
    for card in hand:
        taker = capture.taker[card]
        for take in taker.takes(counts) if short else taker.full_takes(counts):
            for picked in every_pick(take, piles):
                yield Move(card, picked)
        if short or taker.verdict(counts & taker.usable, 0) == FULL:
            yield Move(card)


def best_take(rules: Rules, card: Card, table: Sequence[Card]) -> tuple[Card, ...]:
    """The take with most points, then most cards. Empty if the card can't take."""
    return best_move(rules, (card,), table).take


def best_move(rules: Rules, hand: Iterable[Card], table: Sequence[Card]) -> Move:
    """The move that gains most points now, a sweep included, then most cards; or the cheapest lay-down.

    Ties go to the first in the order of `options`.
    """
    capture = rules.capture
    weight, unit, mask = capture.weight, capture.unit, capture.mask
    hand = sorted(hand, key=card_number)
    heaviest_first, counts = capture.heaviest_first(table), capture.counts(table)
    best_card, best_counts, best_gain = None, 0, 0
    for card in hand:
        for take in capture.best_takes(card, heaviest_first, counts):
            gain, missing = weight[card] & -CARD_WEIGHT, take
            if take == counts:
                gain += rules.sweep * POINT_WEIGHT
            for each in heaviest_first:
                if missing & mask[each]:
                    missing -= unit[each]
                    gain += weight[each]
            # The low bits order one card's takes; between cards, the earlier one keeps a tie.
            if gain > (best_gain if card is best_card else best_gain | CARD_WEIGHT - 1):
                best_card, best_counts, best_gain = card, take, gain
    if best_card is None:
        return Move(min(hand, key=rules.points.__getitem__))
    return Move(
        best_card, in_order(table) if best_counts == counts else capture.pick(best_counts, heaviest_first)
    )
