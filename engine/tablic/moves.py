"""Judging and finding moves, given only a hand and a table."""

from collections.abc import Iterable, Iterator, Sequence

from tablic.capture import FULL, INVALID, POINT_WEIGHT, SHORT, SMALL_TABLE, every_pick
from tablic.deck import DECK, FACES, Card, as_text, card_number
from tablic.errors import IllegalMove, InvalidTake, NotOnTable, TakenTwice
from tablic.light_typing import NamedTuple
from tablic.messages import message
from tablic.rules import Rules


class Move(NamedTuple):
    card: Card
    take: tuple[Card, ...] = ()
    """Empty for a lay-down."""

    def __str__(self) -> str:
        return f"{self.card} takes {as_text(self.take)}" if self.take else f"{self.card} is laid down"

    def _repr_html_(self) -> str:
        from tablic.viewer.drawings import draw_move  # only a notebook pays for it

        return draw_move(self)


LAY_DOWNS = {card: Move(card) for card in DECK}
_new_tuple = tuple.__new__  # twice as fast as calling a NamedTuple


def can_take(rules: Rules, card: Card, take: Iterable[Card]) -> bool:
    """Tells whether these cards split into one or more groups of the card's value."""
    counts = rules.capture.counts(take)
    return bool(counts) and rules.capture.taker[card].verdict(counts, counts) != INVALID


def is_short(rules: Rules, move: Move, table: Sequence[Card]) -> bool:
    """Tells whether the move leaves cards that it could have taken too.

    Raises IllegalMove for a wrong take.
    """
    card, take = move
    capture = rules.capture
    unit, taker = capture.unit, capture.taker[card]
    counts = taken = found = 0
    for each in table:
        counts += unit[each]
        if each in take:
            taken += unit[each]
            found += 1
    if found < len(take):
        raise _not_there(take, table)
    verdict = taker.verdict(counts & taker.usable, taken)
    if verdict == INVALID:
        raise InvalidTake(_why_no_take(rules, move))
    return verdict == SHORT


def _not_there(take: Sequence[Card], table: Sequence[Card]) -> IllegalMove:
    for each in take:
        if take.count(each) > 1:
            return TakenTwice(message("taken_twice", card=each))
    missing = next(each for each in take if each not in table)
    if not table:
        return NotOnTable(message("not_on_empty_table", card=missing))
    return NotOnTable(message("not_on_table", card=missing, table=as_text(table)))


def _why_no_take(rules: Rules, move: Move) -> str:
    card, take, values = move.card, as_text(move.take), rules.values[move.card.rank]
    if rules.faces == "rank" and any(each.rank in FACES for each in (card, *move.take)):
        return message("wrong_face", card=card, take=take)
    if len(values) == 1:
        return message("wrong_sum", card=card, take=take, value=values[0])
    return message("wrong_sum_for_ace", card=card, take=take, low=values[0], high=values[1])


def legal_moves(
    rules: Rules, hand: Iterable[Card], table: Sequence[Card], *, short: bool = True
) -> Iterator[Move]:
    """Yields every legal move once, lazily: a crowded table has millions.

    `short=False` leaves out short ones.
    """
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
    """Returns the take with most points, then most cards. Empty if the card can't take."""
    return best_move(rules, (card,), table).take


def best_move(rules: Rules, hand: Sequence[Card], table: Sequence[Card]) -> Move:
    """Finds the move that gains most points now, a sweep included, then most cards; or the cheapest lay-down.

    Ties go to the first in the order of `options`.
    """
    # Searching bots spend their time here, so this is written for speed.
    capture = rules.capture
    unit, weight, mask, kind = capture.unit, capture.weight, capture.mask, capture.kind
    counts = 0
    for each in table:
        counts += unit[each]
    outlook = capture.outlook(counts) if len(table) <= SMALL_TABLE else capture.search(hand, table)
    best_card, best_cards, best_gain = None, [], 0
    for card in hand:
        candidates = outlook[kind[card]]
        if candidates is None:
            taker = capture.taker[card]
            candidates = outlook[kind[card]] = taker.candidates(counts & taker.usable)
        if not candidates:
            continue
        for take, takes_whole_kinds in candidates:
            picked, gain = [], capture.lead_weight[card]
            for each in table if takes_whole_kinds else capture.pick(take, capture.heaviest_first(table)):
                if take & mask[each]:
                    picked.append(each)
                    gain += weight[each]
            if take == counts:
                gain += rules.sweep * POINT_WEIGHT
            if gain > best_gain:
                best_card, best_cards, best_gain = card, picked, gain
    if best_card is not None:
        if len(best_cards) > 1:
            best_cards.sort(key=card_number)
        return _new_tuple(Move, (best_card, tuple(best_cards)))
    price, cheapest = capture.lay_down_price, hand[0]
    for card in hand:
        if price[card] < price[cheapest]:
            cheapest = card
    return LAY_DOWNS[cheapest]
