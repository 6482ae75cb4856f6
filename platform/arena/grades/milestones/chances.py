"""The probability of passing a milestone.

Games are treated as independent, which overstates the luck of paired deals.
"""

import math
from collections.abc import Callable


def chance_of_passing(strength: float, games: int, wins_needed: float) -> float:
    """Returns the chance of passing for a bot whose true share of wins is `strength`."""
    if not 0 < strength < 1:
        return 1.0 if strength >= 1 or wins_needed <= 0 else 0.0
    return _tail(
        games, wins_needed, lambda wins: wins * math.log(strength) + (games - wins) * math.log1p(-strength)
    )


def chance_after_practice(won: float, played: int, games: int, wins_needed: float) -> float:
    """Returns the chance of passing, estimated from practice games with a uniform prior."""
    a, b = won + 1, played - won + 1
    return _tail(games, wins_needed, lambda wins: _log_beta(a + wins, b + games - wins) - _log_beta(a, b))


def _tail(games: int, wins_needed: float, log_chance_of_one_order: Callable[[int], float]) -> float:
    terms = (
        math.exp(log_chance_of_one_order(wins) - math.log(games + 1) - _log_beta(wins + 1, games - wins + 1))
        for wins in range(math.ceil(wins_needed), games + 1)
    )
    return min(math.fsum(terms), 1.0)


def _log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
