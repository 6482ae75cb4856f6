import math
from random import Random

import choix
import numpy as np
import pytest

from tablic import Seating
from tablic.ratings import ELO_PER_LOGIT, DealTotals, fit, fit_deals
from tablic.testing.tally import Tally
from tests.reference import reference_cases


def simulated(strengths, games, random):
    rows = []
    for a, b in zip(*np.triu_indices(len(strengths), 1), strict=True):
        wins = random.binomial(games, 1 / (1 + 10 ** ((strengths[b] - strengths[a]) / 400)))
        rows.append((int(a), int(b), int(wins), int(games - wins)))
    return rows


def test_three_wins_in_four_are_191_points():
    ratings = fit([("a", "b", 7500, 2500)], anchor="b")
    assert ratings["b"].elo == 1500
    assert ratings["a"].elo == pytest.approx(1690.8, abs=0.1)


def test_the_anchor_only_shifts_the_scale():
    rows = [("a", "b", 6, 2), ("b", "c", 4.5, 3.5)]
    centred, anchored = fit(rows), fit(rows, anchor="c")
    assert np.mean([rating.elo for rating in centred.values()]) == pytest.approx(1500)
    assert np.subtract(list(anchored.values()), list(centred.values())) == pytest.approx(
        1500 - centred["c"].elo
    )


def test_order_and_grouping_of_results_make_no_difference():
    whole = fit([("a", "b", 6, 2), ("b", "c", 4, 4)])
    pieces = fit([("c", "b", 4, 4), ("b", "a", 2, 1), ("a", "a", 9, 9), ("a", "b", 5, 0)])
    assert all(pieces[name] == pytest.approx(whole[name]) for name in "abc")


def test_unbeaten_unconnected_and_unplayed_bots_stay_finite():
    ratings = fit([("a", "b", 10**7, 0), ("c", "d", 1, 0), ("e", "a", 0, 0)])
    assert all(math.isfinite(low) and low < elo < high for elo, low, high in ratings.values())
    assert fit([]) == {}


def test_an_unbeaten_newcomer_hardly_widens_the_other_intervals():
    rows = [("a", "b", 600, 400), ("b", "c", 500, 500)]
    before, after = fit(rows)["a"], fit([*rows, ("new", "b", 8, 0)])["a"]
    assert after.high - after.low == pytest.approx(before.high - before.low, rel=0.05)


@pytest.mark.parametrize("wins", [-1, math.nan, math.inf])
def test_impossible_wins_are_refused(wins):
    with pytest.raises(ValueError, match="finite and not negative"):
        fit([("a", "b", wins, 1)])


def test_the_fit_agrees_with_an_independent_library():
    random = np.random.default_rng(1)
    rows = simulated(random.normal(0, 200, 8), 100, random)
    wins = np.zeros((8, 8))
    for a, b, wins_a, wins_b in rows:
        wins[a, b], wins[b, a] = wins_a, wins_b
    ratings = fit(rows)
    assert [ratings[bot].elo for bot in range(8)] == pytest.approx(
        1500 + ELO_PER_LOGIT * choix.ilsr_pairwise_dense(wins), abs=1
    )


def test_the_fit_agrees_with_the_published_baseball_season():
    season = reference_cases("baseball.json")
    ratings = fit(season["results"], anchor="Baltimore")
    for team, above in season["elo_above_baltimore"].items():
        assert ratings[team].elo - 1500 == pytest.approx(above, abs=10)


def test_intervals_hold_the_true_strength_95_times_in_100():
    random, held = np.random.default_rng(2), []
    for _ in range(40):
        strengths = random.normal(0, 200, 25)
        ratings = fit(simulated(strengths, 8, random))
        held += [
            ratings[bot].low < 1500 + true < ratings[bot].high
            for bot, true in enumerate(strengths - strengths.mean())
        ]
    assert 0.92 < np.mean(held) < 0.98


def tallied(deals):
    """Each deal is bot 0's results in its two legs."""
    tally = Tally(Seating())
    for deal in deals:
        for side, won in enumerate(deal):
            first = side if won else 1 - side
            places = [1 + (each != first) for each in (0, 1)]
            tally.add(
                {
                    "seats": [side, 1 - side],
                    "winner": first,
                    "places": places,
                    "scores": [0, 0],
                    "rounds": [],
                    "fault": None,
                }
            )
    return tally


def test_split_deals_say_more_than_the_same_wins_in_whole_deals():
    split, whole = tallied([(1, 0)] * 100), tallied([(1, 1), (0, 0)] * 50)
    assert split.wins == whole.wins == [100, 100]
    assert 0 < split.elo_difference(0).high < whole.elo_difference(0).high / 4


@pytest.mark.parametrize("deals", [4, 30, 200])
@pytest.mark.parametrize(
    "chances",
    [(0.2, 0.7, 0.1), (0.6, 0, 0.4), (0.65, 0.3, 0.05)],
    ids=["cards decide", "legs alike", "lopsided"],
)
@pytest.mark.slow
def test_a_match_interval_holds_the_true_difference(deals, chances):
    random, share = Random(3), chances[0] + chances[1] / 2
    true = 400 * math.log10(share / (1 - share))
    found = [
        tallied(random.choices([(1, 1), (1, 0), (0, 0)], chances, k=deals)).elo_difference(0)
        for _ in range(600)
    ]
    held = np.mean([each.low < true < each.high for each in found])
    assert held > 0.92
    assert deals < 200 or held < 0.985


def duplicate_deals(strengths, deals, luck, random):
    """With chance `luck` the cards decide a deal, and each bot wins one leg."""
    totals = []
    for a, b in zip(*np.triu_indices(len(strengths), 1), strict=True):
        chance = 1 / (1 + 10 ** ((strengths[b] - strengths[a]) / 400))
        split = luck * 2 * min(chance, 1 - chance)
        wins = random.choice([0, 1, 2], deals, p=[1 - chance - split / 2, split, chance - split / 2])
        totals.append(DealTotals(int(a), int(b), 2 * deals, wins.sum(), deals, (wins**2).sum()))
    return totals


@pytest.mark.parametrize("luck", [0, 0.5, 0.85], ids=["legs alike", "independent", "cards decide"])
def test_intervals_from_deals_hold_the_true_strength_however_the_legs_depend(luck):
    random, held = np.random.default_rng(4), []
    for _ in range(50):
        strengths = random.normal(0, 100, 12)
        ratings = fit_deals(duplicate_deals(strengths, 40, luck, random))
        held += [
            ratings[bot].low < 1500 + true < ratings[bot].high
            for bot, true in enumerate(strengths - strengths.mean())
        ]
    assert 0.92 < np.mean(held) < 0.98


def test_deals_change_the_intervals_and_not_the_ratings():
    split, whole = (fit_deals([DealTotals(1, 2, 400, 220, 200, squares)], 2)[1] for squares in (260, 440))
    assert split.elo == whole.elo == pytest.approx(fit([(1, 2, 220, 180)], 2)[1].elo)
    assert split.high - split.low < (whole.high - whole.low) / 2
