"""Fits ratings to totals of results, and puts them on the Elo scale."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

import tablic.ratings.bradley_terry as bradley_terry
from tablic.ratings.bradley_terry import BradleyTerry, Vector
from tablic.ratings.estimator import ELO_PER_LOGIT, PRIOR_PRECISION, Totals, estimate
from tablic.ratings.evidence import PairEvidence
from tablic.testing.tally import Z_95

Name = TypeVar("Name", bound=Hashable)

CENTRE = 1500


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
    scored_games: int = 0
    """Those of the games whose points are known. The rest of the fields are of these alone."""
    scored_wins: float = 0
    soft_wins: float = 0
    soft_squares: float = 0

    @classmethod
    def of(cls, a: int, b: int, evidence: PairEvidence) -> "DealTotals":
        games, wins, deals, squares, soft_wins, soft_squares = evidence
        return cls(a, b, games, wins, deals, squares, games, wins, soft_wins, soft_squares)


class Link(NamedTuple):
    """Says that a bot is probably near another, such as its last version, or so much stronger."""

    bot: int
    other: int
    lead: float = 0
    """In Elo."""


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
    table = np.array(rows, dtype=float)
    model = BradleyTerry(_between_two(table), len(index), PRIOR_PRECISION)
    strengths = model.most_likely()
    ratings = _on_the_elo_scale(
        strengths, model.deviations(strengths), None if anchor is None else index[anchor]
    )
    return dict(zip(index, ratings, strict=True))


def fit_deals(
    totals: Sequence[Sequence[float]] | Vector,
    anchor: int | None = None,
    sides: int = 2,
    earlier: Mapping[int, float] | None = None,
    links: Sequence[Link] = (),
) -> dict[int, Rating]:
    """Fits rows like `DealTotals`, by their points as well as their wins, and allows for dependent legs.

    An anchor that has no rating is passed over. The Elo of an `earlier` fit makes a large one quicker.
    A linked bot gets a rating without having played.
    """
    if not len(totals) and not links:
        return {}
    rows = np.array(totals, dtype=float, ndmin=2) if len(totals) else np.zeros((0, len(DealTotals._fields)))
    linked = np.array(links, dtype=float).reshape(-1, 3) / (1, 1, ELO_PER_LOGIT)
    bots = np.union1d(rows[:, :2], linked[:, :2])
    for table in (rows, linked):
        table[:, :2] = bots.searchsorted(table[:, :2])
    rows = _between_two(rows)
    columns = [*rows.T, *[np.zeros(len(rows))] * (len(DealTotals._fields) - rows.shape[1])]
    index = {int(bot): place for place, bot in enumerate(bots.tolist())}
    # A small fit is quick anyway, and from scratch the same results give the same last digits.
    start = (
        _as_strengths(earlier, index)
        if earlier and len(bots) > bradley_terry.MAX_BOTS_FOR_EXACT_INTERVALS
        else None
    )
    strengths, deviations = estimate(Totals(*columns), linked, len(bots), sides, start)
    ratings = _on_the_elo_scale(strengths, deviations, None if anchor is None else index.get(anchor))
    return dict(zip(index, ratings, strict=True))


def _between_two(rows: Vector) -> Vector:
    """Leaves out a bot's games against itself, which say nothing about it."""
    is_kept = rows[:, 0] != rows[:, 1]
    return rows if is_kept.all() else rows[is_kept]


def _as_strengths(elos: Mapping[int, float], bots: Iterable[int]) -> Vector:
    """The prior puts the mean strength at 0, and that is where a bot with no rating starts."""
    mean = sum(elos.values()) / len(elos)
    return np.array([(elos.get(bot, mean) - mean) / ELO_PER_LOGIT for bot in bots])


def _on_the_elo_scale(strengths: Vector, deviations: Vector, anchor: int | None) -> Iterable[Rating]:
    elos = CENTRE + ELO_PER_LOGIT * (strengths - (strengths.mean() if anchor is None else strengths[anchor]))
    margins = Z_95 * ELO_PER_LOGIT * deviations
    return map(Rating, elos.tolist(), (elos - margins).tolist(), (elos + margins).tolist())
