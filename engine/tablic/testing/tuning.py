"""Tunes a bot's parameters by its score margins on duplicate deals, and confirms the answer on fresh ones."""

import contextlib
import dataclasses
import math
import statistics
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bots_sandbox.uploads.manifest import parameters_in
from tablic.referee import Bot, Leg, Report, Terms
from tablic.referee.parallel import map_in_order
from tablic.testing.comparison import ComparisonMatch, margins_less_luck
from tablic.testing.spsa import Range, Spsa, Values

_CONFIRMING = 0.2
"""The part of the games that is kept for the confirmation."""


class TuningGame(NamedTuple):
    """One game of a step."""

    seed: str
    leg: Leg
    parameters: list[Values]


class Gain(NamedTuple):
    """Points a game by which the tuned values beat the first ones, with a 95% interval."""

    points: float
    low: float
    high: float


@dataclass(frozen=True)
class Duel:
    """Compares two sets of values on one deal: against each other, or each against the same opponent."""

    bot: Bot
    opponent: Bot | None
    terms: Terms
    sandboxed: bool

    @property
    def games(self) -> int:
        return 2 if self.opponent else self.terms.seating.sides

    def planned_games(self, seed: str, deal: int, first: Values, second: Values) -> list[TuningGame]:
        legs = self._match(seed).legs_of(deal)
        if self.opponent:
            return [TuningGame(seed, legs[deal % len(legs)], [values]) for values in (first, second)]
        return [TuningGame(seed, leg, [first, *[second] * (len(legs) - 1)]) for leg in legs]

    def play(self, planned: TuningGame) -> Report:
        return dataclasses.replace(self._match(planned.seed), parameters=planned.parameters).play_leg(
            planned.leg
        )

    def lead(self, reports: list[Report]) -> float:
        margins = margins_less_luck([report.game for report in reports], self.terms)
        return margins[0] - margins[1] if self.opponent else statistics.fmean(margins)

    def _match(self, seed: str) -> ComparisonMatch:
        return ComparisonMatch.of(
            self.bot, self.opponent or self.bot, self.terms, seed, 1, sandboxed=self.sandboxed
        )


class Tuning:
    """A search and its confirmation. `leads` holds each deal's result, which is all that resuming needs."""

    def __init__(self, duel: Duel, ranges: Mapping[str, Range], games: int, seed: str, lag: int) -> None:
        self.duel, self.seed, self.lag = duel, seed, lag
        own = parameters_in(duel.bot.program.files)
        self.start = {
            name: own[name] if name in own and span.low < span.high else span.value_at(0.5)
            for name, span in ranges.items()
        }
        self.deals = games // duel.games
        self.steps = self.deals - max(2, round(_CONFIRMING * self.deals))
        self.search = Spsa(ranges, self.start, self.steps, seed, lag)
        self.leads: list[float] = []

    def add(self, lead: float) -> None:
        if len(self.leads) < self.steps:
            self.search.learn(lead)
        self.leads.append(lead)

    def play(self, jobs: int) -> Generator[list[Report], None, None]:
        """Plays what is left, and yields each deal's games once they are counted."""
        for planned_games in (self._searching(), self._confirming()):
            with contextlib.closing(map_in_order(self.duel.play, planned_games, jobs)) as played:
                for reports in zip(*[played] * self.duel.games, strict=True):
                    self.add(self.duel.lead(list(reports)))
                    yield list(reports)

    def gain(self) -> Gain | None:
        leads = self.leads[self.steps :]
        if len(leads) < 2:
            return None
        # The first terms of Student's t, as a series in the degrees of freedom.
        freedom = len(leads) - 1
        width = (1.96 + 2.37 / freedom + 2.82 / freedom**2) * statistics.stdev(leads) / math.sqrt(len(leads))
        mean = statistics.fmean(leads)
        return Gain(mean, mean - width, mean + width)

    def _searching(self) -> Iterator[TuningGame]:
        for step in range(len(self.leads), self.steps):
            yield from self.duel.planned_games(self.seed, step, *self.search.points(step))

    def _confirming(self) -> Iterator[TuningGame]:
        best = self.search.best()
        for deal in range(len(self.leads), self.deals):
            yield from self.duel.planned_games(self.seed, deal, best, self.start)
