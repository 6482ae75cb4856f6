"""The ratings' deviations in a field too large to invert its matrix.

A bot's error is the luck of its own games, plus the mean error of its opponents. The first is known exactly.
The second is small, since it is a mean, so a few fits of made-up luck measure it well enough. A bot for which
it is not small, such as one of two that have played only each other, is solved for exactly.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Vector = NDArray[np.float64]

_AT_A_TIME = 32
_STANDARD_ERROR = 0.011
"""Of a deviation, as a share of it, at most."""


def estimated_deviations(
    a: NDArray[np.intp],
    b: NDArray[np.intp],
    information: Vector,
    scatter: Vector,
    prior: float,
    size: int,
    shares: Vector | float = 1,
) -> Vector:
    """Estimates what `BradleyTerry.deviations` computes. The same results always give the same figures."""
    field = _Field(_by_pair(a, b, information, size), _by_pair(a, b, scatter, size), prior, shares)
    own = field.own_variance()
    squares, samples = np.zeros(size), 0
    luck = np.random.default_rng(0)
    while True:
        squares += (field.opponents_errors(luck) ** 2).sum(axis=1)
        samples += _AT_A_TIME
        variance = own + squares / samples
        share = squares / samples / np.maximum(variance, 1e-300)
        doubtful = np.flatnonzero(share / np.sqrt(2 * samples) > _STANDARD_ERROR)
        if len(doubtful) <= 2 * samples:  # solving for them is now as cheap as sampling on
            break
    for start in range(0, len(doubtful), _AT_A_TIME):
        bots = doubtful[start : start + _AT_A_TIME]
        variance[bots] = field.exact_variance(bots)
    return np.asarray(np.sqrt(np.maximum(variance, 0)))


def _by_pair(a: NDArray[np.intp], b: NDArray[np.intp], values: Vector, size: int) -> sparse.csr_array:
    """Makes a symmetric matrix, whose entries lie in the same order however the results were listed."""
    ends = np.minimum(a, b).astype(np.int32), np.maximum(a, b).astype(np.int32)
    half = sparse.csr_array((values, ends), shape=(size, size))
    return sparse.csr_array(half + half.T)


class _Field:
    """The fit's curvature is `known` on the diagonal, less `pairs`. Its scatter is laid out likewise."""

    def __init__(
        self, pairs: sparse.csr_array, scatter: sparse.csr_array, prior: float, shares: Vector | float
    ) -> None:
        self._pairs, self._scatter, self._prior = pairs, scatter, prior
        self._known = pairs.sum(axis=1) + prior
        self._own_scatter = scatter.sum(axis=1) + prior
        weights = shares * np.minimum(self._known, np.median(self._known))
        self._weights = weights / weights.sum()
        self._size = len(weights)
        self._response_of_mean = self._solve(self._weights[:, None])

    def own_variance(self) -> Vector:
        """Returns the variance from a bot's own games, and their effect on its opponents and the mean."""
        known, pairs = self._known, self._pairs
        # A pair that scatters more than is usual for a bot moves the opponent more too.
        unusual = pairs.multiply(self._scatter) @ (1 / known)
        unusual -= self._own_scatter / known * (pairs.power(2) @ (1 / known))
        with_mean = self._scattered(self._response_of_mean)[:, 0]
        return np.asarray((self._own_scatter - 2 * unusual) / known**2 - 2 * with_mean / known)

    def opponents_errors(self, luck: np.random.Generator) -> Vector:
        """Fits made-up luck, a column for each try. Returns each bot's opponents' error, less the field's."""
        once = sparse.triu(self._scatter, format="coo")
        spread = np.sqrt(once.data)
        surprises = np.sqrt(self._prior) * luck.choice([-1.0, 1.0], (self._size, _AT_A_TIME))
        for column in range(_AT_A_TIME):
            by_pair = spread * (2 * luck.integers(2, size=len(spread), dtype=np.int8) - 1)
            surprises[:, column] += np.bincount(once.row, by_pair, self._size)
            surprises[:, column] -= np.bincount(once.col, by_pair, self._size)
        errors = self._solve(surprises)
        return np.asarray(self._pairs @ errors / self._known[:, None] - self._weights @ errors)

    def exact_variance(self, bots: NDArray[np.intp]) -> Vector:
        units = np.zeros((self._size, len(bots)))
        units[bots, range(len(bots))] = 1
        responses = self._solve(units) - self._response_of_mean
        return np.asarray((responses * self._scattered(responses)).sum(axis=0))

    def _scattered(self, columns: Vector) -> Vector:
        return np.asarray(self._own_scatter[:, None] * columns - self._scatter @ columns)

    def _solve(self, columns: Vector) -> Vector:
        """Divides each column by the curvature, by conjugate gradients. SciPy's take one column at a time."""
        known = self._known[:, None]
        residual, found = columns.copy(), np.zeros_like(columns)
        direction = residual / known
        error = np.einsum("ij,ij->j", residual, direction)
        # A group that only the prior ties to the rest leaves this little in the residual, and must be found.
        enough = np.minimum(1e-8 * error, 0.01 * self._prior / self._known.max())
        while np.any(error > enough):
            bent = known * direction - self._pairs @ direction
            length = error / np.maximum(np.einsum("ij,ij->j", direction, bent), 1e-300)
            found += length * direction
            residual -= length * bent
            scaled = residual / known
            error, earlier = np.einsum("ij,ij->j", residual, scaled), error
            direction = scaled + error / np.maximum(earlier, 1e-300) * direction
        return found
