"""Simultaneous perturbation stochastic approximation (Spall, 1992): a search that bears much noise.

Each step shifts all parameters at once, in a random direction and in its opposite, and moves towards the
better of the two. Here every range is scaled to run from 0 to 1, and results to their own spread, so that
nothing has to be set for a particular bot.
"""

import math
from collections.abc import Mapping
from random import Random
from typing import NamedTuple

Values = dict[str, float]

_FIRST_SHIFT, _SHIFT_DECAY = 0.3, 0.2
_MIN_SHIFT = 0.1
_LAST_GAIN, _GAIN_DECAY = 0.25, 0.602
_WARM_UP = 0.1
_AVERAGED = 0.7
"""The answer is the mean of this last part of the way, which is far steadier than its last point."""


class Range(NamedTuple):
    low: float
    high: float
    step: float = 0
    """0 for any number between the two."""

    def value_at(self, part: float) -> float:
        width = self.high - self.low
        if not width:
            return self.low
        offset = min(max(part, 0), 1) * width
        if self.step:
            steps = min(round(offset / self.step), math.floor(width / self.step + 1e-9))
            return round(self.low + steps * self.step, 12)
        rounded = round(self.low + offset, 4 - math.floor(math.log10(width)))
        return min(max(rounded, float(self.low)), float(self.high))

    def part_at(self, value: float) -> float:
        return min(max((value - self.low) / (self.high - self.low or 1), 0), 1)

    @property
    def least_shift(self) -> float:
        """A smaller shift could give the same value in both directions."""
        return max(_MIN_SHIFT, 0.55 * self.step / (self.high - self.low or 1))


class Spsa:
    """A search of `steps` steps. The same seed and results give the same way, so it can be resumed.

    A step's two points follow from the results up to `lag` steps before it, so many can be played at once.
    """

    def __init__(self, ranges: Mapping[str, Range], start: Values, steps: int, seed: str, lag: int) -> None:
        self._ranges, self._steps, self._seed, self._lag = ranges, steps, seed, lag
        self._way = [[span.part_at(start[name]) for name, span in ranges.items()]]
        self._squares = 0.0

    def points(self, step: int) -> tuple[Values, Values]:
        centre, shift = self._way[max(0, step - self._lag)], _FIRST_SHIFT * self._age(step) ** -_SHIFT_DECAY
        up, down = [], []
        for part, sign, span in zip(centre, self._direction(step), self._ranges.values(), strict=True):
            # Near an end of the range both shifts shrink alike, or the search would lean towards that end.
            own = sign * max(min(shift, part, 1 - part), span.least_shift)
            up.append(part + own)
            down.append(part - own)
        return self._values(up), self._values(down)

    def learn(self, lead: float) -> None:
        """Takes by how much the next step's first point did better than its second."""
        step = len(self._way) - 1
        self._squares += lead * lead
        spread = math.sqrt(self._squares / (step + 1)) or 1
        gain = _LAST_GAIN / math.sqrt(self._steps) * (self._age(self._steps) / self._age(step)) ** _GAIN_DECAY
        moves = zip(self._way[-1], self._direction(step), strict=True)
        self._way.append([min(max(part + gain * sign * lead / spread, 0), 1) for part, sign in moves])

    def best(self) -> Values:
        recent = self._way[-math.ceil(_AVERAGED * len(self._way)) :]
        return self._values([math.fsum(parts) / len(recent) for parts in zip(*recent, strict=True)])

    def _age(self, step: int) -> float:
        return 1 + step / (_WARM_UP * self._steps)

    def _direction(self, step: int) -> list[int]:
        random = Random(f"{self._seed}/{step}")
        return [random.choice((-1, 1)) for _ in self._ranges]

    def _values(self, parts: list[float]) -> Values:
        return {
            name: span.value_at(part) for (name, span), part in zip(self._ranges.items(), parts, strict=True)
        }
