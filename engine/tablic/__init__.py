"""Tablić, the Serbian card game: its rules, and a kit for writing bots.

What is exported here needs only the standard library, and can be imported inside a bot's sandbox.
"""

from tablic.deck import DECK, BadCard, Card, as_text, card, cards, in_order
from tablic.errors import (
    BadRules,
    IllegalMove,
    InvalidTake,
    NotInHand,
    NotOnTable,
    OutOfTurn,
    ShortReplay,
    TakenTwice,
    WrongReplayCard,
)
from tablic.game import Game
from tablic.kit import run
from tablic.moves import Move, best_move, best_take, can_take, is_short, legal_moves
from tablic.round import Round
from tablic.rules import BASIC, CLASSIC, Rules
from tablic.seating import Seating
from tablic.shuffle import shuffled_deck
from tablic.turn import Challenge, Turn
from tablic.view import View

__all__ = [
    "BASIC",
    "CLASSIC",
    "DECK",
    "BadCard",
    "BadRules",
    "Card",
    "Challenge",
    "Game",
    "IllegalMove",
    "InvalidTake",
    "Move",
    "NotInHand",
    "NotOnTable",
    "OutOfTurn",
    "Round",
    "Rules",
    "Seating",
    "ShortReplay",
    "TakenTwice",
    "Turn",
    "View",
    "WrongReplayCard",
    "as_text",
    "best_move",
    "best_take",
    "can_take",
    "card",
    "cards",
    "in_order",
    "is_short",
    "legal_moves",
    "run",
    "shuffled_deck",
]
