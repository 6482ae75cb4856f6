"""Sums up a match's games as they come, in constant memory."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import Any, NamedTuple

from tablic.seating import Seating

Z_95 = 1.959964


class EloDifference(NamedTuple):
    """A difference in Elo, with its 95% interval. It is infinite where a bot won or lost everything."""

    elo: float
    low: float
    high: float


class Tally:
    """Adds up a match's games. Lists go by bot. Games must come deal by deal."""

    def __init__(self, seating: Seating) -> None:
        self._sides = seating.sides
        self._legs = len(seating.legs())
        self.games = self.draws = self.rounds = 0
        self.wins = [0] * self._sides
        self.points = [0] * self._sides
        self.faults: list[Counter[str]] = [Counter() for _ in range(self._sides)]
        pairs = list(permutations(range(self._sides), 2))
        self.pair_deals: dict[tuple[int, int], Counter[float]] = {pair: Counter() for pair in pairs}
        """The deals, by how many legs the first bot placed above the second. A shared place is half."""
        self._this_deal = dict.fromkeys(pairs, 0.0)
        self._deal_shares: list[Counter[float]] = [Counter() for _ in range(self._sides)]

    def add(self, game: Mapping[str, Any]) -> None:
        """Adds a game as it stands in a record."""
        seats = game["seats"]
        self.games += 1
        self.rounds += sum(1 for played in game["rounds"] if played["points"] is not None)
        if game["winner"] is None:
            self.draws += 1
        else:
            self.wins[seats[game["winner"]]] += 1
        if game["fault"]:
            self.faults[seats[game["fault"]["seat"]]][game["fault"]["kind"]] += 1
        for side, score in enumerate(game["scores"]):
            self.points[seats[side]] += score
        for bot, other, result in _pair_results(game):
            self._this_deal[bot, other] += result
        if self.games % self._legs == 0:
            self._end_deal()

    def elo_difference(self, bot: int) -> EloDifference:
        """Returns a bot's Elo difference against the others together."""
        return elo_difference(self._deal_shares[bot])

    def _end_deal(self) -> None:
        for bot, shares in enumerate(self._deal_shares):
            won = sum(legs for pair, legs in self._this_deal.items() if pair[0] == bot)
            shares[won / (self._legs * (self._sides - 1))] += 1
        for pair, legs in self._this_deal.items():
            self.pair_deals[pair][legs] += 1
            self._this_deal[pair] = 0.0


def elo_difference(shares: Counter[float]) -> EloDifference:
    """Estimates it from deals, counted by the share of their legs that was won. A deal is one observation.

    This is Wilson's interval, for as many coin tosses as would be equally telling. The spread of the deals is
    taken with one more won and one more lost, so that a few alike don't look like certainty.
    """
    deals = shares.total()
    mean = sum(share * count for share, count in shares.items()) / deals
    padded = shares + Counter({0.0: 1, 1.0: 1})
    centre = (mean * deals + 1) / (deals + 2)
    variance = sum((share - centre) ** 2 * count for share, count in padded.items()) / (deals + 2)
    pull = Z_95**2 * variance / (deals * centre * (1 - centre))
    margin = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4)
    low, high = ((mean + pull / 2 + sign * margin) / (1 + pull) for sign in (-1, 1))
    return EloDifference(_elo(mean), _elo(low), _elo(high))


def _pair_results(game: Mapping[str, Any]) -> Iterator[tuple[int, int, float]]:
    places, seats = game["places"], game["seats"]
    for side, other in permutations(range(len(places)), 2):
        yield seats[side], seats[other], win_share(places[side], places[other])


def win_share(place: int, other_place: int) -> float:
    """Scores a place against another's: 1 above it, 0 below it, and a half when they are level."""
    if place == other_place:
        return 0.5
    return 1.0 if place < other_place else 0.0


def _elo(share: float) -> float:
    if not 1e-12 < share < 1 - 1e-12:
        return math.copysign(math.inf, share - 0.5)
    return 400 * math.log10(share / (1 - share))
