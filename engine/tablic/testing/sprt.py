"""A sequential probability ratio test on duplicate deals, where a deal's legs are one observation.

How a deal's share of wins is distributed is unknown, so each hypothesis gets the distribution that fits the
deals best among those with its mean: a generalised test, like those that chess engines are tuned with.
"""

import enum
import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

DEFAULT_MAX_GAMES = 20_000
MAX_ELO = 1000
MIN_ERROR_RATE, MAX_ERROR_RATE = 0.0001, 0.4
_WIDEST_LEAD = 2
"""In spreads of one game. A deal won by more counts as won by this much."""


class BadTest(ValueError):
    """Hypotheses or error rates that no test can have."""


class Verdict(enum.StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNDECIDED = "undecided"


class Evidence(NamedTuple):
    llr: float
    """The log-likelihood ratio of `elo1` to `elo0`."""
    lower: float
    upper: float

    @property
    def verdict(self) -> Verdict:
        if self.llr >= self.upper:
            return Verdict.PASSED
        return Verdict.FAILED if self.llr <= self.lower else Verdict.UNDECIDED


@dataclass(frozen=True)
class Sprt:
    """A test's hypotheses and error rates.

    A gain of `elo0` passes with chance `alpha`, and a gain of `elo1` fails with chance `beta`.
    """

    elo0: float = 0
    elo1: float = 20
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        for name, elo in (("elo0", self.elo0), ("elo1", self.elo1)):
            if not -MAX_ELO <= elo <= MAX_ELO:
                raise BadTest(f"{name} must be from -{MAX_ELO} to {MAX_ELO}, not {elo:g}")
        if self.elo0 >= self.elo1:
            raise BadTest(f"elo1 must be above elo0, but they are {self.elo1:g} and {self.elo0:g}")
        for name, rate in (("alpha", self.alpha), ("beta", self.beta)):
            if not MIN_ERROR_RATE <= rate <= MAX_ERROR_RATE:
                raise BadTest(f"{name} is a chance from {MIN_ERROR_RATE} to {MAX_ERROR_RATE}, not {rate:g}")

    def weigh(self, deals: Mapping[float, int]) -> Evidence:
        """Weighs the deals so far, counted by the share of their legs that the new bot won."""
        return self._weigh(deals, expected_share(self.elo0), expected_share(self.elo1))

    def weigh_margins(self, deals: Mapping[float, int], spread: float) -> Evidence:
        """Weighs the deals so far, counted by the new bot's mean lead in points.

        `spread` is the standard deviation of one game's lead. A gain in Elo stands for the mean lead at which
        normally distributed leads would be positive that often.
        """

        def scaled(spreads: float, most: float) -> float:
            return 0.5 + min(max(spreads / _WIDEST_LEAD, -most), most) / 2

        shares: Counter[float] = Counter()
        for lead, count in deals.items():
            shares[scaled(lead / spread, 1)] += count
        mean0, mean1 = (NormalDist().inv_cdf(expected_share(elo)) for elo in (self.elo0, self.elo1))
        return self._weigh(shares, scaled(mean0, 0.99), scaled(mean1, 0.99))

    def _weigh(self, deals: Mapping[float, int], mean0: float, mean1: float) -> Evidence:
        lower, upper = math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)
        seen = [(share, count) for share, count in deals.items() if count]
        if not seen:
            return Evidence(0, lower, upper)
        tilt0, tilt1 = _tilt(seen, mean0), _tilt(seen, mean1)
        llr = sum(
            count * math.log((1 + tilt0 * (share - mean0)) / (1 + tilt1 * (share - mean1)))
            for share, count in seen
        )
        return Evidence(llr, lower, upper)


def expected_share(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def _tilt(seen: list[tuple[float, int]], mean: float) -> float:
    """Finds the tilt for a mean.

    The likeliest distribution with this mean divides each frequency by `1 + tilt * (share - mean)`.

    Where the deals seen can't give that mean by themselves, the rest lies on a deal wholly won or lost.
    """
    low, high = -1 / (1 - mean) * (1 - 1e-12), 1 / mean * (1 - 1e-12)
    tilt = 0.0
    for _ in range(100):
        slope = bend = 0.0
        for share, count in seen:
            term = (share - mean) / (1 + tilt * (share - mean))
            slope, bend = slope + count * term, bend + count * term * term
        if slope * slope <= 1e-14 * bend or high - low < 1e-9:
            break
        low, high = (tilt, high) if slope > 0 else (low, tilt)
        newton = tilt + slope / bend
        tilt = newton if low < newton < high else (low + high) / 2
    return tilt
