"""Ratings as a function of all results: a Bradley–Terry fit on the Elo scale."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from tablic.ratings import bradley_terry
from tablic.ratings.bradley_terry import BradleyTerry, Vector
from tablic.testing.tally import Z_95

Name = TypeVar("Name", bound=Hashable)

CENTRE = 1500
ELO_PER_LOGIT = 400 / math.log(10)
PRIOR_ELO = 800
"""The deviation of a normal prior: too weak to matter after a match, but it keeps an unbeaten bot finite."""
_PRECISION = (ELO_PER_LOGIT / PRIOR_ELO) ** 2


class Rating(NamedTuple):
    elo: float
    low: float
    high: float
    """`low` to `high` is a 95% interval, relative to the field."""


class DealTotals(NamedTuple):
    """Two bots' results over duplicate deals, with each deal's legs summed."""

    a: int
    b: int
    games: int
    wins: float
    """Of `a`."""
    deals: int
    squares: float
    """The sum, over the deals, of the square of `a`'s wins in that deal."""


def fit(results: Iterable[tuple[Name, Name, float, float]], anchor: Name | None = None) -> dict[Name, Rating]:
    """Fits `(a, b, wins of a, wins of b)` rows of independent games, where a draw is half a win for each.

    The anchor, or without one the mean, is put at 1500.
    """
    index: dict[Name, int] = {}
    rows = []
    for a, b, wins_a, wins_b in results:
        if not (0 <= wins_a < math.inf and 0 <= wins_b < math.inf):
            raise ValueError(
                f"wins must be finite and not negative, but {a!r} and {b!r} have {wins_a} and {wins_b}"
            )
        rows.append(
            (index.setdefault(a, len(index)), index.setdefault(b, len(index)), wins_a + wins_b, wins_a)
        )
    if not rows:
        return {}
    if anchor is not None and anchor not in index:
        raise ValueError(f"the anchor {anchor!r} is in none of the results")
    model = BradleyTerry(np.array(rows, dtype=float), len(index), _PRECISION)
    strengths = model.most_likely()
    ratings = _on_the_elo_scale(
        strengths, model.deviations(strengths), None if anchor is None else index[anchor]
    )
    return dict(zip(index, ratings, strict=True))


def fit_deals(
    totals: Sequence[tuple[int, int, int, float, int, float]] | Vector,
    anchor: int | None = None,
    sides: int = 2,
    earlier: Mapping[int, float] | None = None,
) -> dict[int, Rating]:
    """Fits rows like `DealTotals` as `fit` does, with intervals that allow for dependent legs.

    An anchor that has not played is passed over. The Elo of an `earlier` fit makes a large one quicker.
    """
    if not len(totals):
        return {}
    rows = np.array(totals, dtype=float)
    bots, places = np.unique(rows[:, :2].astype(int), return_inverse=True)
    rows[:, :2] = places.reshape(-1, 2)
    index = {bot: place for place, bot in enumerate(bots.tolist())}
    model = BradleyTerry(rows, len(bots), _PRECISION)
    # A small fit is quick anyway, and from scratch the same results give the same last digits.
    is_large = len(bots) > bradley_terry.MAX_BOTS_FOR_EXACT_INTERVALS
    strengths = model.most_likely(_as_strengths(earlier, index) if earlier and is_large else None)
    # A bot's results against the others at one table rise and fall together, as the ranks of a sample do.
    scatter = model.scatter_of_deals(strengths) * (sides + 1) / 3
    ratings = _on_the_elo_scale(
        strengths, model.deviations(strengths, scatter), None if anchor is None else index.get(anchor)
    )
    return dict(zip(index, ratings, strict=True))


def _as_strengths(elos: Mapping[int, float], bots: Iterable[int]) -> Vector:
    """The prior puts the mean strength at 0, and that is where a bot with no rating starts."""
    mean = sum(elos.values()) / len(elos)
    return np.array([(elos.get(bot, mean) - mean) / ELO_PER_LOGIT for bot in bots])


def _on_the_elo_scale(strengths: Vector, deviations: Vector, anchor: int | None) -> Iterable[Rating]:
    elos = CENTRE + ELO_PER_LOGIT * (strengths - (strengths.mean() if anchor is None else strengths[anchor]))
    margins = Z_95 * ELO_PER_LOGIT * deviations
    return map(Rating, elos.tolist(), (elos - margins).tolist(), (elos + margins).tolist())
