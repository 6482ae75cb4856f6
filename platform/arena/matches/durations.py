"""How long a game takes to play."""

from collections.abc import Iterable
from statistics import fmean

from arena.bots.models import Bot
from arena.matches.models import Statistics
from tablic.deck import DECK
from tablic.referee import Terms

_MOVES_A_ROUND = 48
_WINNERS_LEAD = 1.5
"""The winner of a game scores about this many times an even share of the points."""
_SECONDS_A_SEAT = 0.03
"""To start a bot's process for a game, and to referee its moves."""


def max_game_seconds(terms: Terms) -> float:
    """Estimates a game in which every bot uses its whole clock."""
    return _game_seconds(terms, _decisions_a_game(terms) * terms.move_ms + terms.bank_ms)


def measured_game_seconds(terms: Terms, bots: Iterable[Bot]) -> list[float]:
    """Estimates, for each of the bots whose speed is known, a game among bots like it."""
    speeds = Statistics.objects.filter(version__active_in__in=bots, decisions__gt=0)
    return [
        min(_game_seconds(terms, cpu_ms / decisions * _decisions_a_game(terms)), max_game_seconds(terms))
        for cpu_ms, decisions in speeds.values_list("cpu_ms", "decisions")
    ]


def likely_game_seconds(terms: Terms, bots: Iterable[Bot]) -> float:
    """Estimates a game among these bots. If none has a known speed, they use their whole clock."""
    return fmean(measured_game_seconds(terms, bots) or [max_game_seconds(terms)])


def _game_seconds(terms: Terms, ms_a_seat: float) -> float:
    return terms.seating.players * (ms_a_seat / 1000 + _SECONDS_A_SEAT)


def _decisions_a_game(terms: Terms) -> float:
    """Estimates one seat's decisions."""
    points_a_round = sum(terms.rules.points[card] for card in DECK) + terms.rules.most_cards
    rounds = max(1, terms.target / (_WINNERS_LEAD * points_a_round / terms.seating.sides) + 0.45)
    return rounds * _MOVES_A_ROUND / terms.seating.players
