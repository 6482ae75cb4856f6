"""The numerical part of the rating fit. Strengths are in log-odds."""

from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

MAX_BOTS_FOR_EXACT_INTERVALS = 1000
"""Up to this many bots, deviations are exact. Beyond it, they are estimated to about a hundredth."""
_MAX_STEPS = 100
_CLOSE_ENOUGH = 1e-4  # Newton's last step of this size leaves an error of about its square
_STEP_ACCURACY = 1e-4


class BradleyTerry:
    """Fits strengths to results, with a normal prior.

    Rows are `a, b, games, wins of a`. The log-odds that `a` wins are a row's `slope` times its lead over `b`
    less the row's `offset`.
    """

    def __init__(
        self,
        rows: Vector,
        size: int,
        prior_precision: float,
        *,
        prior_means: Vector | float = 0,
        slopes: Vector | float = 1,
        offsets: Vector | float = 0,
    ) -> None:
        self._a, self._b = rows[:, :2].T.astype(np.intp, order="C")
        self._games, self._wins = rows[:, 2].copy(), rows[:, 3].copy()
        self._size, self._slopes, self._offsets = size, slopes, offsets
        self._prior, self._prior_means = prior_precision, prior_means

    def most_likely(self, start: Vector | None = None) -> Vector:
        """Finds the likeliest strengths, by Newton's method. A good `start` only saves steps."""
        strengths: Vector = np.zeros(self._size) if start is None else start
        for _ in range(_MAX_STEPS):
            step = self._newton_step(strengths)
            before = self._log_posterior(strengths)
            # Lopsided results make a whole step overshoot.
            while np.abs(step).max() > _CLOSE_ENOUGH and self._log_posterior(strengths + step) < before:
                step /= 2
            strengths = strengths + step
            if np.abs(step).max() <= _CLOSE_ENOUGH:
                break
        return strengths

    def deviations(
        self, strengths: Vector, scatter: Vector | None = None, shares: Vector | float = 1
    ) -> Vector:
        """Returns the deviation of each strength minus the field's mean; with `scatter`, by the sandwich
        formula.

        In that mean a bot counts less if less than usual is known of it. Otherwise one newcomer, or one bot
        that never wins, would widen everyone's interval. `shares` lets some bots count less still.
        """
        information = self.information(strengths)
        if self._size > MAX_BOTS_FOR_EXACT_INTERVALS and find_spec("scipy"):  # the kit comes without it
            from tablic.ratings.large_fields import estimated_deviations  # SciPy is slow to load

            measured = information if scatter is None else scatter
            return estimated_deviations(
                self._a, self._b, information, measured, self._prior, self._size, shares
            )
        curvature = self._matrix(information)
        known = np.diag(curvature)
        weights = shares * np.minimum(known, np.median(known))
        response = np.linalg.inv(curvature)
        response -= weights @ response / weights.sum()
        weighted = response @ (curvature if scatter is None else self._matrix(scatter))
        return np.asarray(np.sqrt(np.maximum(np.einsum("ij,ij->i", weighted, response), 0)))

    def _newton_step(self, strengths: Vector) -> Vector:
        """Solves for one step by conjugate gradients, which visit only the pairs that have met."""
        information, residual = self.information(strengths), self._gradient(strengths)
        diagonal = self._summed(information, 1) + self._prior
        step, direction = np.zeros(self._size), residual / diagonal
        error = first_error = residual @ direction
        for _ in range(10 * self._size):
            if error <= _STEP_ACCURACY**2 * first_error:
                break
            bent = (
                self._summed(information * (direction[self._a] - direction[self._b]), -1)
                + self._prior * direction
            )
            length = error / (direction @ bent)
            step, residual = step + length * direction, residual - length * bent
            error, earlier = residual @ (residual / diagonal), error
            direction = residual / diagonal + error / earlier * direction
        return step

    def log_odds(self, strengths: Vector) -> Vector:
        return np.asarray(self._slopes * (strengths[self._a] - strengths[self._b] - self._offsets))

    def chances(self, strengths: Vector) -> Vector:
        return np.asarray(0.5 + 0.5 * np.tanh(self.log_odds(strengths) / 2))

    def information(self, strengths: Vector) -> Vector:
        """Returns what each row tells about its pair's difference, as one over a variance."""
        chances = self.chances(strengths)
        return np.asarray(self._games * self._slopes**2 * chances * (1 - chances))

    def by_bot(self, by_row: Vector) -> Vector:
        """Adds up a figure of the rows for each bot that is in them."""
        return self._summed(by_row, 1)

    def _gradient(self, strengths: Vector) -> Vector:
        surprises = self._slopes * (self._wins - self._games * self.chances(strengths))
        return self._summed(surprises, -1) - self._prior * (strengths - self._prior_means)

    def _summed(self, by_pair: Vector, sign_for_b: int) -> Vector:
        for_a, for_b = (np.bincount(bots, by_pair, self._size) for bots in (self._a, self._b))
        return np.asarray(for_a + sign_for_b * for_b, dtype=float)

    def _matrix(self, by_pair: Vector) -> Vector:
        matrix = np.diag(self._summed(by_pair, 1) + self._prior)
        np.subtract.at(matrix, (self._a, self._b), by_pair)
        np.subtract.at(matrix, (self._b, self._a), by_pair)
        return matrix

    def _log_posterior(self, strengths: Vector) -> float:
        log_odds, moved = self.log_odds(strengths), strengths - self._prior_means
        likelihood = self._wins @ log_odds - self._games @ np.logaddexp(0, log_odds)
        return float(likelihood - self._prior * (moved @ moved) / 2)
