"""Estimates how long a game takes, and counts how many matches the site plays at a time."""

from collections.abc import Iterable
from statistics import fmean

from arena.bots.models import Bot
from arena.jobs.hosts import live_hosts
from arena.matches.models import Statistics
from tablic.ratings.evidence import rounds_a_game
from tablic.referee import Terms

_MOVES_A_ROUND = 48
SECONDS_A_SEAT = 0.03
"""The overhead of starting a bot's process for a game, and of refereeing its moves."""


def total_slots() -> int:
    """Counts the matches that the site's workers play at a time."""
    return sum(host.slots for host in live_hosts()) or 1


def full_clock_game_seconds(terms: Terms) -> float:
    """Estimates a game in which every bot uses the time of each decision, and keeps its bank."""
    return _game_seconds(terms, _decisions_a_game(terms) * terms.move_ms)


def max_game_seconds(terms: Terms) -> float:
    """Estimates a game in which every bot uses its whole clock, bank included."""
    return _game_seconds(terms, _decisions_a_game(terms) * terms.move_ms + terms.bank_ms)


def measured_game_seconds(terms: Terms, bots: Iterable[Bot]) -> list[float]:
    """Estimates, for each of the bots whose speed is known, a game among bots like it."""
    speeds = Statistics.objects.filter(version__active_in__in=bots, decisions__gt=0)
    return [
        min(_game_seconds(terms, cpu_ms / decisions * _decisions_a_game(terms)), max_game_seconds(terms))
        for cpu_ms, decisions in speeds.values_list("cpu_ms", "decisions")
    ]


def likely_game_seconds(terms: Terms, bots: Iterable[Bot]) -> float:
    """Estimates a game among these bots. If none has a known speed, they use their clock."""
    return fmean(measured_game_seconds(terms, bots) or [full_clock_game_seconds(terms)])


def _game_seconds(terms: Terms, ms_a_seat: float) -> float:
    return terms.seating.players * (ms_a_seat / 1000 + SECONDS_A_SEAT)


def _decisions_a_game(terms: Terms) -> float:
    """Estimates one seat's decisions."""
    return rounds_a_game(terms.rules, terms.seating, terms.target) * _MOVES_A_ROUND / terms.seating.players
