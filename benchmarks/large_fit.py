"""How a fit of the ratings grows with a league's versions: python benchmarks/large_fit.py

Each version has played about 75 matches, as many as settle it, with those near it in strength that were
active at the same time, and now and then with a house bot. Each size is fitted in a process of its own, from
scratch and then from that fit after a hundredth more results. The time is one core's. Exits with 1 if a
target is missed.
"""

import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import scipy.sparse  # noqa: F401 - or the first large fit would pay for loading it
from scipy.special import ndtri

from tablic.ratings import ELO_PER_LOGIT, bradley_terry, fit_deals
from tablic.ratings.bradley_terry import Vector

HOUSE_BOTS, PAIRINGS_EACH, DEALS, GENERATIONS = 4, 38, 4, 40


def league(size: int) -> tuple[Vector, Vector]:
    """Returns the versions' true Elo, and their totals. They are numbered in the order of their upload."""
    random = np.random.default_rng(size)
    elo = random.normal(1500, 200, size)
    a = np.repeat(np.arange(HOUSE_BOTS, size), PAIRINGS_EACH)
    active = max(size // GENERATIONS, 120)
    b, other = np.clip(a + random.integers(-active, active, (2, len(a))), 0, size - 1)
    b = np.where(abs(elo[other] - elo[a]) < abs(elo[b] - elo[a]), other, b)
    b = np.where(random.random(len(a)) < 0.05, random.integers(HOUSE_BOTS, size=len(a)), b)
    a, b = np.minimum(a, b)[a != b], np.maximum(a, b)[a != b]
    chance = 1 / (1 + np.exp((elo[b] - elo[a]) / ELO_PER_LOGIT))
    # Leads are in their own deviations, and the scale of a soft win is 1.2 of those.
    leads = ndtri(chance) + random.standard_normal((2, DEALS, len(a)), dtype=np.float32)
    wins, soft = (leads > 0).sum(0), (1 / (1 + np.exp(-leads / 1.2))).sum(0)
    del leads
    pairs, place = np.unique(a * size + b, return_inverse=True)
    games = np.full(len(a), 2 * DEALS)
    columns = (games, wins.sum(0), np.full(len(a), DEALS), (wins**2).sum(0))
    columns += (games, wins.sum(0), soft.sum(0), (soft**2).sum(0))
    return elo, np.column_stack(
        [pairs // size, pairs % size, *(np.bincount(place, each) for each in columns)]
    )


class Measured(NamedTuple):
    seconds: float
    seconds_again: float
    mib: float
    coverage: float


def measure(size: int) -> Measured:
    elo, totals = league(size)
    began = time.process_time()
    first = fit_deals(totals[np.arange(len(totals)) % 100 > 0], 0)
    seconds, began = time.process_time() - began, time.process_time()
    fitted = np.array(
        list(fit_deals(totals, 0, earlier={bot: each.elo for bot, each in first.items()}).values())
    )
    seconds_again = time.process_time() - began
    errors = fitted[:, 0] - elo
    coverage = np.mean(abs(errors - errors.mean()) < fitted[:, 2] - fitted[:, 0])
    return Measured(
        seconds, seconds_again, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, coverage
    )


def against_the_exact_fit(size: int) -> tuple[float, float]:
    """Returns the largest difference of a rating, and of an interval's width as a share of it."""
    totals = league(size)[1]
    start = {bot: each.elo for bot, each in fit_deals(totals[::2], 0).items()}
    estimated = np.array(list(fit_deals(totals, 0, earlier=start).values()))
    bradley_terry.MAX_BOTS_FOR_EXACT_INTERVALS = size
    exact = np.array(list(fit_deals(totals, 0).values()))
    widths = (estimated[:, 2] - estimated[:, 1]) / (exact[:, 2] - exact[:, 1])
    return abs(estimated[:, 0] - exact[:, 0]).max(), abs(widths - 1).max()


def main() -> int:
    met = []
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for small, large in ((500, 5000), (10_000, 100_000)):
            few, many = (pool.submit(measure, size).result() for size in (small, large))
            for size, each in ((small, few), (large, many)):
                print(
                    f"{size:7,} versions: {each.seconds:5.2f} s, again {each.seconds_again:5.2f} s, "
                    f"{each.mib:5,.0f} MiB at the peak, coverage {each.coverage:.1%} (target 92% to 98%)"
                )
                met += [0.92 <= each.coverage <= 0.98, each.seconds < 60, each.mib < 2048]
            times, memory = many.seconds / few.seconds, many.mib / few.mib
            print(f"    ten times as many: {times:.1f}x the time (target 20), {memory:.1f}x the memory (10)")
            met += [times <= 20, memory <= 10]
        points, share = pool.submit(against_the_exact_fit, 3000).result()
    print(
        f"Against the exact fit of 3,000: {points:.4f} points (target 1), {share:.1%} of a width (target 5%)"
    )
    return int(not all([*met, points <= 1, share <= 0.05]))


if __name__ == "__main__":
    sys.exit(main())
