"""How luck falls. Games are taken as independent; pairing the deals only makes them steadier than that."""

import math
from collections.abc import Callable


def chance_of_passing(strength: float, games: int, wins_needed: float) -> float:
    """Gives the chance for a bot that wins this share of all its games in the long run."""
    if not 0 < strength < 1:
        return 1.0 if strength >= 1 or wins_needed <= 0 else 0.0
    return _tail(
        games, wins_needed, lambda wins: wins * math.log(strength) + (games - wins) * math.log1p(-strength)
    )


def chance_after_practice(won: float, played: int, games: int, wins_needed: float) -> float:
    """Gives the chance for a bot whose strength is known only from practice, from a uniform prior."""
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
