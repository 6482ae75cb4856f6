"""Beyond a thousand bots, intervals are estimated. These tests make small fields take that way."""

import numpy as np
import pytest

from tablic.ratings import bradley_terry, fit, fit_deals

SIZE = 300


def near_neighbours(random):
    a = np.repeat(np.arange(SIZE), 20)
    return a, (a + random.integers(1, 40, len(a))) % SIZE, np.full(len(a), 4)


def one_chain(random):
    return np.arange(SIZE - 1), np.arange(1, SIZE), random.integers(1, 200, SIZE - 1)


def everyone_against_one(random):
    return np.zeros(SIZE - 1, int), np.arange(1, SIZE), random.integers(1, 50, SIZE - 1)


def two_fields_that_never_met(random):
    a = np.repeat(np.arange(SIZE), 20)
    return a, a % 2 + 2 * random.integers(SIZE // 2, size=len(a)), np.full(len(a), 4)


def a_few_pairs_that_keep_to_themselves(random):
    a, b, deals = near_neighbours(random)
    return np.append(a, range(0, 20, 2)), np.append(b, range(1, 20, 2)), np.append(deals, [5000] * 10)


def totals_of(pairing, random):
    a, b, deals = pairing(random)
    strengths = random.normal(0, 1.2, SIZE)
    rows = []
    for first, second, count in zip(a, b, deals, strict=True):
        chance = 1 / (1 + np.exp(strengths[second] - strengths[first]))
        wins = random.binomial(2, chance, count)
        wins[random.random(count) < random.random() * 0.6] = 1  # deals that the cards decide
        rows.append((first, second, 2 * count, wins.sum(), count, (wins**2).sum()))
    return rows


def figures(ratings):
    elo, low, high = np.array([ratings[bot] for bot in sorted(ratings)]).T
    return elo, high - low


@pytest.mark.parametrize(
    "pairing",
    [
        near_neighbours,
        one_chain,
        everyone_against_one,
        two_fields_that_never_met,
        a_few_pairs_that_keep_to_themselves,
    ],
)
def test_estimated_intervals_are_within_a_twentieth_of_the_exact_ones(pairing, monkeypatch):
    totals = totals_of(pairing, np.random.default_rng(1))
    games = [(a, b, wins, count - wins) for a, b, count, wins, *_ in totals]
    exact = [figures(fit_deals(totals, 0)), figures(fit(games, 0))]
    monkeypatch.setattr(bradley_terry, "MAX_BOTS_FOR_EXACT_INTERVALS", 0)
    estimated = [figures(fit_deals(totals, 0)), figures(fit(games, 0))]
    for (elo, widths), (exact_elo, exact_widths) in zip(estimated, exact, strict=True):
        assert elo == pytest.approx(exact_elo)
        assert widths == pytest.approx(exact_widths, rel=0.05)


def test_neither_the_order_of_results_nor_an_earlier_fit_changes_anything(monkeypatch):
    monkeypatch.setattr(bradley_terry, "MAX_BOTS_FOR_EXACT_INTERVALS", 0)
    totals = totals_of(near_neighbours, np.random.default_rng(2))
    earlier = {bot: 3000 - rating.elo for bot, rating in fit_deals(totals[:500], 0).items()}
    one, other = figures(fit_deals(totals, 0)), figures(fit_deals(totals[::-1], 0, earlier=earlier))
    assert np.array(one) == pytest.approx(np.array(other), abs=0.01)
