"""How good the ratings are, and how soon: python benchmarks/ratings.py

1. Simulated leagues of 100 bots: the ladder's pairing and fit, beside random pairing with running Elo.
2. Real duplicate games between bots of known strength: how often the intervals hold it.
3. The time of one fit of 2,000 versions and 1,000,000 games.
Everything is seeded. Exits with 1 if a target is missed.
"""

import statistics
import sys
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from itertools import combinations
from random import Random

import numpy as np

from arena.ladder.pairing import UNRATED_MARGIN, Contender, choose_opponents, in_order_of_need, recent_matches
from tablic import BASIC, Game, Move, Seating, best_move
from tablic.ratings import DealTotals, Rating, fit, fit_deals

BOTS, SEEDS, GOAL, DEALS = 100, range(10), 30, 4
RULES = BASIC.changed(challenges=False)
Deal = tuple[int, int, float]
"""Two bots, and the legs that the first won."""


def strengths_for(seed: int) -> np.ndarray:
    strengths = np.random.default_rng(seed).normal(0, 200, BOTS)
    return strengths - strengths.mean()


def chance(lead: np.ndarray) -> np.ndarray:
    return 1 / (1 + 10 ** (-lead / 400))


def error(elos: np.ndarray, strengths: np.ndarray) -> np.ndarray:
    return np.sqrt(((elos - elos.mean(-1, keepdims=True) - strengths) ** 2).mean(-1))


class Totals:
    def __init__(self, legs: int = 2) -> None:
        self.legs, self.pairs = legs, defaultdict(lambda: np.zeros(4))

    def add(self, deals: Iterable[Deal]) -> "Totals":
        for a, b, wins in deals:
            won = wins if a < b else self.legs - wins
            self.pairs[min(a, b), max(a, b)] += (self.legs, won, 1, won**2)
        return self

    def rows(self) -> list[DealTotals]:
        return [DealTotals(*pair, *sums) for pair, sums in self.pairs.items()]


def holds(ratings: dict[int, Rating], strengths: np.ndarray) -> list[bool]:
    return [ratings[bot].low < 1500 + strengths[bot] < ratings[bot].high for bot in ratings]


def ladder(seed: int, games: int) -> tuple[list[float], list[bool]]:
    """The error after each match, and the intervals' verdicts at the end. Bot 0 is the anchor."""
    strengths, random = strengths_for(seed), np.random.default_rng(seed + 100)
    totals, ratings, errors, lots = Totals(), {}, [], Random(seed)
    met, recent = defaultdict(Counter), deque(maxlen=recent_matches(BOTS))
    for _ in range(games // (2 * DEALS)):
        known = {bot: (elo, high - elo) for bot, (elo, _, high) in ratings.items()}
        field = [
            Contender(bot, bot, *known.get(bot, (1500, UNRATED_MARGIN)), met[bot].total(), bot == 0)
            for bot in range(BOTS)
        ]
        first = in_order_of_need(field, Counter(recent))[0]
        a, b = (each.version for each in choose_opponents(first, field, met[first.version], 2, lots))
        totals.add((a, b, wins) for wins in random.binomial(2, chance(strengths[a] - strengths[b]), DEALS))
        met[a][b] = met[b][a] = met[a][b] + 2 * DEALS
        recent.append(a)
        ratings = fit_deals(totals.rows())
        errors.append(
            error(np.array([ratings[bot].elo if bot in ratings else 1500 for bot in range(BOTS)]), strengths)
        )
    return errors, holds(ratings, strengths)


def running_elo(factors: np.ndarray, games: int) -> np.ndarray:
    """For each K, the mean error over the seeds after every 100 games. Each game has a new random pair."""
    strengths, random = np.array([strengths_for(seed) for seed in SEEDS]), np.random.default_rng(200)
    elos, seeds, errors = np.zeros((len(factors), len(SEEDS), BOTS)), np.array(SEEDS), []
    for game in range(1, games + 1):
        a = random.integers(BOTS, size=len(SEEDS))
        b = (a + random.integers(1, BOTS, size=len(SEEDS))) % BOTS
        won = random.random(len(SEEDS)) < chance(strengths[seeds, a] - strengths[seeds, b])
        change = factors[:, None] * (won - chance(elos[:, seeds, a] - elos[:, seeds, b]))
        elos[:, seeds, a] += change
        elos[:, seeds, b] -= change
        if game % 100 == 0:
            errors.append(error(elos, strengths).mean(1))
    return np.array(errors).T


def games_to_goal(errors: np.ndarray, games_a_step: int) -> float:
    reached = np.flatnonzero(errors <= GOAL)
    return (reached[0] + 1) * games_a_step if len(reached) else np.inf


def simulated_leagues() -> bool:
    runs = [ladder(seed, 13_000) for seed in SEEDS]
    ours = games_to_goal(np.mean([errors for errors, _ in runs], 0), 2 * DEALS)
    factors = np.array([4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 16, 24, 32])
    theirs, best = min(
        (games_to_goal(errors, 100), k)
        for errors, k in zip(running_elo(factors, 60_000), factors, strict=True)
    )
    coverage = np.mean([verdicts for _, verdicts in runs])
    print(f"Games to an error of {GOAL}: the ladder {ours:,.0f}; running Elo {theirs:,.0f} at K = {best}")
    print(f"  ratio {ours / theirs:.2f} (target 0.5 or less); coverage {coverage:.1%} (target 92% to 98%)")
    return ours <= theirs / 2 and 0.92 <= coverage <= 0.98


def real_deals(slips: list[float], seating: Seating, count: int, seed: str) -> list[Deal]:
    """Each bot is greedy, but lays down a card at random with its own small chance."""
    deals, random = [], Random(seed)
    for table in combinations(range(len(slips)), seating.sides):
        for deal in range(count):
            wins = Counter()
            for leg in seating.legs():
                game = Game(RULES, f"{seed}/{table}", seating, deal=deal)
                while not game.over:
                    hand = game.round.hands[game.round.seat]
                    slipped = random.random() < slips[table[leg[game.round.seat]]]
                    game.play(
                        Move(random.choice(hand)) if slipped else best_move(RULES, hand, game.round.table)
                    )
                scores = [game.scores[leg.index(position)] for position in range(seating.sides)]
                for a, b in combinations(range(seating.sides), 2):
                    wins[table[a], table[b]] += (1 + np.sign(scores[a] - scores[b])) / 2
            deals += [(a, b, won) for (a, b), won in wins.items()]
    return deals


def real_matches(seating: Seating, slips: list[float], leagues: int, deals_a_table: int) -> bool:
    """The truth is the fit of all the leagues' games together, many times what any one of them saw."""
    legs = len(seating.legs())
    samples = [real_deals(slips, seating, deals_a_table, f"league {number}") for number in range(leagues)]
    truth = fit_deals(Totals(legs).add(deal for sample in samples for deal in sample).rows())
    strengths = np.array([truth[bot].elo - 1500 for bot in range(len(slips))])

    def measured(method: Callable[[list[DealTotals]], dict[int, Rating]]) -> tuple[float, float]:
        fits = [method(Totals(legs).add(sample).rows()) for sample in samples]
        margin = statistics.mean(rating.high - rating.elo for each in fits for rating in each.values())
        return float(np.mean([holds(each, strengths) for each in fits])), margin

    ours, margin = measured(lambda rows: fit_deals(rows, sides=seating.sides))
    naive = measured(lambda rows: fit((row.a, row.b, row.wins, row.games - row.wins) for row in rows))
    print(f"Real games, {seating.players} players: coverage {ours:.1%} at ±{margin:.0f} (target 92% to 98%)")
    print(f"  taking games as independent: {naive[0]:.1%} at ±{naive[1]:.0f}")
    return 0.92 <= ours <= 0.98


def large_fit() -> bool:
    random, matches = np.random.default_rng(1), 1_000_000 // (2 * DEALS)
    strengths = np.sort(random.normal(0, 200, 2000))
    a = random.integers(2000, size=matches)
    b = (a + random.integers(1, 200, size=matches)) % 2000
    wins = random.binomial(2, chance(strengths[a] - strengths[b])[:, None], (matches, DEALS))
    rows = Totals().add((x, y, won) for x, y, each in zip(a, b, wins, strict=True) for won in each).rows()
    times = []
    for _ in range(3):
        began = time.perf_counter()
        fit_deals(rows)
        times.append(time.perf_counter() - began)
    print(
        f"A fit of 2,000 versions in {len(rows):,} pairs: {statistics.median(times):.2f} s (target under 2 s)"
    )
    return statistics.median(times) < 2


if __name__ == "__main__":
    met = [
        large_fit(),
        simulated_leagues(),
        real_matches(Seating(2), [0, 0.01, 0.02, 0.04, 0.06, 0.1], 100, 16),
        real_matches(Seating(3), [0, 0.02, 0.05, 0.1], 100, 6),
    ]
    sys.exit(not all(met))
