"""A round robin on one machine: its matches, and the crosstable that they add up to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tablic.ratings import DealTotals, Link, Rating, fit_deals
from tablic.ratings.evidence import evidence_of
from tablic.ratings.house import ANCHOR, house_leads
from tablic.referee import Leg, Match, Report
from tablic.testing.tally import Tally
from tablic.tournament.fixture import Fixture, Score, group_outcome
from tablic.tournament.formats import Format
from tablic.tournament.pairing import group_round, group_rounds
from tablic.tournament.plan import Plan
from tablic.tournament.standings import Standing, standings


@dataclass(frozen=True)
class RoundRobin(Match):
    """All its matches as one long one, so that they can share a pool of processes. `deals` is for each."""

    def __post_init__(self) -> None:
        if len(self.bots) < self.terms.seating.sides:
            raise ValueError(f"this seating needs at least {self.terms.seating.sides} bots")

    @property
    def plan(self) -> Plan:
        return Plan(Format.ROUND_ROBIN, len(self.bots), self.terms.seating.sides)

    @cached_property
    def fixtures(self) -> list[Fixture]:
        """An entrant is its place in `bots`, from 1."""
        rounds = range(1, group_rounds(self.plan) + 1)
        return [fixture for number in rounds for fixture in group_round(self.plan, number)]

    def match(self, fixture: Fixture) -> Match:
        bots = [self.bots[entrant - 1] for entrant in fixture.entrants]
        by_entrant = dict(enumerate(self.parameters, 1))
        parameters = [by_entrant.get(entrant, {}) for entrant in fixture.entrants]
        seed = f"{self.seed}-{fixture.round}-{fixture.number}"
        return Match(bots, self.terms, seed, self.deals, self.sandboxed, parameters)

    def legs(self) -> Iterator[Leg]:
        deals = range(len(self.fixtures) * self.deals)
        return (Leg(deal, seats) for deal in deals for seats in self.terms.seating.legs())

    @property
    def games(self) -> int:
        return len(self.fixtures) * super().games

    def play_leg(self, leg: Leg) -> Report:
        index, deal = divmod(leg.deal, self.deals)
        return self.match(self.fixtures[index]).play_leg(Leg(deal, leg.seats))


class Crosstable:
    def __init__(self, event: RoundRobin) -> None:
        self._event = event
        self._played: list[Fixture] = []
        self._totals: list[DealTotals] = []
        self.games: Counter[tuple[int, int]] = Counter()
        self.wins: dict[tuple[int, int], float] = {}
        """The games in which the first entrant placed above the second. A shared place is half."""
        self.faults: Counter[int] = Counter()

    def add(self, fixture: Fixture, games: Sequence[dict[str, Any]]) -> None:
        """Adds a match's games, as they stand in its record."""
        tally = Tally(self._event.terms.seating)
        for game in games:
            tally.add(game)
        for (first, second), evidence in evidence_of(self._event.match(fixture).record(games)).items():
            self._totals.append(DealTotals.of(fixture.entrants[first], fixture.entrants[second], evidence))
        entrants, faults = fixture.entrants, [each.total() for each in tally.faults]
        scores = list(map(Score, tally.wins, faults, tally.points))
        self._played.append(fixture._replace(outcome=group_outcome(scores)))
        self.faults.update(dict(zip(entrants, faults, strict=True)))
        for (first, second), deals in tally.pair_deals.items():
            pair = entrants[first], entrants[second]
            self.games[pair] += tally.games
            self.wins[pair] = self.wins.get(pair, 0) + sum(legs * count for legs, count in deals.items())

    def standings(self) -> Sequence[Standing]:
        return standings(self._event.plan, self._played)

    def ratings(self, anchor: int | None) -> dict[int, Rating]:
        """If the anchor is the house's own, the other house bots start from their measured strengths."""
        terms, links = self._event.terms, []
        leads = house_leads(terms.rules, terms.seating, terms.target)
        for entrant, bot in enumerate(self._event.bots, 1):
            if anchor and self._event.bots[anchor - 1].name == ANCHOR and bot.name in leads:
                links.append(Link(entrant, anchor, leads[bot.name]))
        return fit_deals(self._totals, anchor, terms.seating.sides, links=links)
