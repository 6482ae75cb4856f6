"""The 52 cards, to and from text."""

from collections.abc import Iterable
from operator import attrgetter

from tablic.messages import CodedError, message

RANKS = "A23456789TJQK"
SUITS = "CDHS"
FACES = "JQK"
SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))


class BadCard(CodedError, ValueError):
    """Text that names no card."""


class Card(str):
    """A card. It is its own canonical text, so `"TD" in hand` and `json.dumps(hand)` both work."""

    __slots__ = ("number", "rank", "suit")
    number: int
    """From 0 for AC to 51 for KS."""
    rank: str
    suit: str

    @property
    def pretty(self) -> str:
        return self.rank.replace("T", "10") + SYMBOLS[self.suit]

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return card, (str(self),)


def _make(number: int) -> Card:
    rank, suit = RANKS[number // 4], SUITS[number % 4]
    made = Card(rank + suit)
    made.number, made.rank, made.suit = number, rank, suit
    return made


DECK = tuple(map(_make, range(52)))
BY_TEXT: dict[str, Card] = {str(each): each for each in DECK}
card_number = attrgetter("number")

# Phones add a variation selector after a suit's symbol.
_PLAIN_SUITS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")


def card(text: object) -> Card:
    """Reads `TD`, `td`, `10d` or `10♦`."""
    if isinstance(text, str):
        found = BY_TEXT.get(text) or BY_TEXT.get(
            text.strip().upper().translate(_PLAIN_SUITS).replace("10", "T")
        )
        if found:
            return found
    raise BadCard(message("not_a_card", text=f"{text!r:.40}", ranks=RANKS, suits=SUITS))


def cards(text: str | Iterable[object]) -> tuple[Card, ...]:
    """Reads `"5C 3S"`, `"5c, 3s"` or `["5C", "3S"]`, and keeps the order."""
    if type(text) is list:  # as in every request and answer
        try:
            return tuple(map(BY_TEXT.__getitem__, text))
        except (KeyError, TypeError):
            pass
    return tuple(map(card, text.replace(",", " ").split() if isinstance(text, str) else text))


def in_order(some: Iterable[Card]) -> tuple[Card, ...]:
    """Sorts by card number, as hands and takes are sorted."""
    return tuple(sorted(some, key=card_number))


def as_text(some: Iterable[Card]) -> str:
    return " ".join(some)
