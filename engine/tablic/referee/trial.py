"""The check's last game, which shows a bot what ordinary games seldom do."""

from bots_sandbox import Program
from tablic.deck import card_number
from tablic.game import Game
from tablic.referee.terms import Terms
from tablic.round import FIRST_TABLE, HAND_SIZE, Round
from tablic.shuffle import shuffled_deck

_SEED = "trial"
# It lays its cards down until the table holds ten, whatever it could take, and challenges every short move.
_SPARRING = b"""
import json, sys

for line in sys.stdin:
    request = json.loads(line)
    options = request["options"]
    is_crowded = request["type"] == "play" and (len(request["table"]) >= 10 or request["challenged"])
    answer = max(options, key=lambda move: len(move["take"])) if is_crowded else options[-1]
    print(json.dumps(answer))
"""
SPARRING_BOT = Program({"bot.py": _SPARRING}, "python", "bot.py")


def trial_game(terms: Terms) -> Game:
    """Deals a game in which seat 0 starts with the lowest cards against the highest, to crowd the table."""
    game = Game(terms.rules, _SEED, terms.seating, terms.target)
    deck = shuffled_deck(_SEED, 0, 0)
    by_value = sorted(deck, key=lambda card: (max(terms.rules.values[card.rank]), card_number(card)))
    low = by_value[:HAND_SIZE]
    high = [card for card in reversed(by_value) if card not in low][: FIRST_TABLE + HAND_SIZE]
    stacked = [*high[:FIRST_TABLE], *low, *high[FIRST_TABLE:]]
    game.round = Round(
        terms.rules, [*stacked, *(card for card in deck if card not in stacked)], terms.seating
    )
    game.rounds = [game.round]
    return game
