"""What a match's games say about each pair of its bots: who won, and by how much."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablic.ratings.luck import luck_of_games
from tablic.rules import Rules, rules_from_json
from tablic.seating import Seating
from tablic.testing.tally import win_share

Game = Mapping[str, Any]

LUCK_WEIGHT = 0.55
"""The part of the measured luck that is taken out. The playouts are no perfect judge of real bots' luck."""
MIN_MS_A_GAME_FOR_LUCK = 250
"""The bots' CPU time from which measuring luck adds at most 2%."""
_WINNERS_LEAD = 1.5
"""The winner of a game scores about this many times an even share of the points."""
_SPREAD_BY_POINT, _SPREAD_BY_MOST_CARDS, _SPREAD_BY_SWEEP = 0.25, 0.8, 0.6
"""What each point of these adds to the standard deviation of a round's lead. Fitted to real games."""
_SOFTNESS = 1.2
"""In spreads of a game's lead. A lead of this size is worth 73% of a win."""
_WORST_USUAL_LOSS = 0.28
"""The soft win of a game lost by a fault, at most. It is below that of most real losses."""
_WORTH_OF_A_POINT = 0.18
"""The mean slope of `soft_win` over the leads that occur, times the scale."""


class PairEvidence(NamedTuple):
    """Sums over two bots' deals, for the first of them. A deal's legs are summed before squaring."""

    games: int = 0
    wins: float = 0
    deals: int = 0
    squares: float = 0
    soft_wins: float = 0
    soft_squares: float = 0

    def plus(self, other: "PairEvidence") -> "PairEvidence":
        return PairEvidence(*(own + added for own, added in zip(self, other, strict=True)))  # type: ignore[arg-type]

    def reversed(self) -> "PairEvidence":
        """Gives the same for the second bot."""
        legs = self.games / (self.deals or 1)
        wins, soft = (
            (self.games - total, legs * (self.games - 2 * total) + squares)
            for total, squares in ((self.wins, self.squares), (self.soft_wins, self.soft_squares))
        )
        return PairEvidence(self.games, wins[0], self.deals, wins[1], *soft)


def rounds_a_game(rules: Rules, seating: Seating, target: int) -> float:
    """Estimates the mean number of rounds in a game."""
    points = sum(rules.points.values()) + rules.most_cards
    return max(1, target / (_WINNERS_LEAD * points / seating.sides) + 0.45)


def spread_of_leads(rules: Rules, seating: Seating, target: int) -> float:
    """Estimates the standard deviation of one side's lead over another at the end of a game."""
    in_a_round = _SPREAD_BY_POINT * sum(rules.points.values())
    in_a_round += _SPREAD_BY_MOST_CARDS * rules.most_cards + _SPREAD_BY_SWEEP * rules.sweep
    return in_a_round * math.sqrt(rounds_a_game(rules, seating, target) * 2 / seating.sides)


def soft_win(lead: float, scale: float) -> float:
    """Counts a lead as a share of a win: a half for a tie, and nearly all for a very wide one."""
    return 0.5 + 0.5 * math.tanh(lead / scale / 2)


def luck_to_take_out(rules: Rules, seating: Seating, games: Sequence[Game]) -> NDArray[np.float64]:
    """Gives the points to take off each score, by game and side. For quick bots it isn't worth the time."""
    if all("usage" in game for game in games):
        cpu_ms = sum(seat["cpu_ms"] for game in games for seat in game["usage"])
        if cpu_ms < MIN_MS_A_GAME_FOR_LUCK * len(games):
            return np.zeros((len(games), seating.sides))
    return LUCK_WEIGHT * luck_of_games(rules, seating, games)


def evidence_by_deal(record: Mapping[str, Any]) -> list[dict[tuple[int, int], PairEvidence]]:
    """Lists what each deal says about each pair, by the bots' places in the record."""
    rules, seating = rules_from_json(record["rules"]), Seating(record["players"], record["teams"])
    scale = _SOFTNESS * spread_of_leads(rules, seating, record["target"])
    games = sorted(record["games"], key=lambda game: game["deal"])
    with_luck = zip(games, luck_to_take_out(rules, seating, games).tolist(), strict=True)
    faulty = Counter(game["seats"][game["fault"]["seat"]] for game in games if game["fault"])
    # A bot that faults in nearly every game has shown nothing.
    for_a_fault = {bot: _WORST_USUAL_LOSS * (1 - (count / len(games)) ** 4) for bot, count in faulty.items()}
    found = []
    for _deal, group in groupby(with_luck, lambda each: each[0]["deal"]):
        legs, by_pair = list(group), {}
        for pair in combinations(range(seating.sides), 2):
            wins, soft = map(
                sum, zip(*(_result(game, luck, pair, scale, for_a_fault) for game, luck in legs), strict=True)
            )
            by_pair[pair] = PairEvidence(len(legs), wins, 1, wins**2, soft, soft**2)
        found.append(by_pair)
    return found


def evidence_of(record: Mapping[str, Any]) -> dict[tuple[int, int], PairEvidence]:
    """Sums up what a record says about each pair, by the bots' places in it."""
    totals: dict[tuple[int, int], PairEvidence] = {}
    for deal in evidence_by_deal(record):
        for pair, evidence in deal.items():
            totals[pair] = totals.get(pair, PairEvidence()).plus(evidence)
    return totals


def _result(
    game: Game, luck: Sequence[float], pair: tuple[int, int], scale: float, for_a_fault: Mapping[int, float]
) -> tuple[float, float]:
    """Gives the first bot's win and soft win. A fault is a clear loss, however good the score was."""
    own, other = (game["seats"].index(bot) for bot in pair)
    win = win_share(game["places"][own], game["places"][other])
    soft = soft_win(game["scores"][own] - game["scores"][other], scale)
    if game["fault"]:
        loss = for_a_fault[game["seats"][game["fault"]["seat"]]]
        soft = {0: min(soft, loss), 0.5: 0.5, 1: max(soft, 1 - loss)}[win]
    # In a straight line, so that the mean stays as it is, and matches with and without luck can be added.
    return win, soft - _WORTH_OF_A_POINT * (luck[own] - luck[other]) / scale
