"""Ratings as a function of all results: a Bradley–Terry fit on the Elo scale."""

import math
from collections.abc import Hashable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Name = TypeVar("Name", bound=Hashable)
Vector = NDArray[np.float64]

CENTRE = 1500
ELO_PER_LOGIT = 400 / math.log(10)
Z_95 = 1.959964
PRIOR_ELO = 800
"""The deviation of a normal prior: too weak to matter after a match, but it keeps an unbeaten bot finite."""
_PRECISION = (ELO_PER_LOGIT / PRIOR_ELO) ** 2
_MOST_STEPS = 100


class Rating(NamedTuple):
    elo: float
    low: float
    high: float
    """`low` to `high` is a 95% interval, relative to the field."""


def fit(results: Iterable[tuple[Name, Name, float, float]], anchor: Name | None = None) -> dict[Name, Rating]:
    """Fits `(a, b, wins of a, wins of b)` rows, where a draw is half a win for each.

    The anchor, or without one the mean, is put at 1500.
    """
    index: dict[Name, int] = {}
    rows = []
    for a, b, wins_a, wins_b in results:
        if not (0 <= wins_a < math.inf and 0 <= wins_b < math.inf):
            raise ValueError(
                f"wins must be finite and not negative, but {a!r} and {b!r} have {wins_a} and {wins_b}"
            )
        rows.append((index.setdefault(a, len(index)), index.setdefault(b, len(index)), wins_a, wins_b))
    if not rows:
        return {}
    if anchor is not None and anchor not in index:
        raise ValueError(f"the anchor {anchor!r} is in none of the results")
    model = _Model(np.array(rows, dtype=float), len(index))
    strengths = model.most_likely()
    origin = strengths.mean() if anchor is None else strengths[index[anchor]]
    elos = CENTRE + ELO_PER_LOGIT * (strengths - origin)
    margins = Z_95 * ELO_PER_LOGIT * model.deviations(strengths)
    columns = elos.tolist(), (elos - margins).tolist(), (elos + margins).tolist()
    return dict(zip(index, map(Rating, *columns), strict=True))


class _Model:
    def __init__(self, rows: Vector, size: int) -> None:
        rows = rows[rows[:, 0] != rows[:, 1]]  # a game against itself says nothing about a bot
        self._a, self._b = rows[:, 0].astype(int), rows[:, 1].astype(int)
        self._wins, self._games = rows[:, 2], rows[:, 2] + rows[:, 3]
        self._size = size

    def most_likely(self) -> Vector:
        """Newton's method. A step is halved until it helps, since lopsided results make it overshoot."""
        strengths: Vector = np.zeros(self._size)
        for _ in range(_MOST_STEPS):
            surplus = self._wins - self._games * self._chances(strengths)
            slope = self._by_bot(self._a, surplus) - self._by_bot(self._b, surplus) - _PRECISION * strengths
            step = np.linalg.solve(self._curvature(strengths), slope)
            before = self._log_posterior(strengths)
            while np.abs(step).max() > 1e-6 and self._log_posterior(strengths + step) < before:
                step /= 2
            strengths = strengths + step
            if np.abs(step).max() <= 1e-6:
                break
        return strengths

    def deviations(self, strengths: Vector) -> Vector:
        """Of each strength minus the field's mean.

        In that mean a bot counts less if less than usual is known of it. Otherwise one newcomer, or one bot
        that never wins, would widen everyone's interval.
        """
        curvature = self._curvature(strengths)
        covariance, known = np.linalg.inv(curvature), np.diag(curvature)
        weights = np.minimum(known, np.median(known))
        weights /= weights.sum()
        with_field = covariance @ weights
        variances = np.diag(covariance) - 2 * with_field + weights @ with_field
        return np.asarray(np.sqrt(np.maximum(variances, 0)))

    def _chances(self, strengths: Vector) -> Vector:
        return np.asarray(0.5 + 0.5 * np.tanh((strengths[self._a] - strengths[self._b]) / 2))

    def _by_bot(self, bots: NDArray[np.int_], amounts: Vector) -> Vector:
        return np.bincount(bots, amounts, self._size).astype(float)

    def _curvature(self, strengths: Vector) -> Vector:
        chances, size = self._chances(strengths), self._size
        weights = self._games * chances * (1 - chances)
        matrix = (
            -np.bincount(self._a * size + self._b, weights, size * size).astype(float).reshape(size, size)
        )
        curvature: Vector = matrix + matrix.T
        np.fill_diagonal(curvature, _PRECISION - curvature.sum(axis=1))
        return curvature

    def _log_posterior(self, strengths: Vector) -> float:
        lead = strengths[self._a] - strengths[self._b]
        likelihood = self._wins @ lead - self._games @ np.logaddexp(0, lead)
        return float(likelihood - _PRECISION * (strengths @ strengths) / 2)
