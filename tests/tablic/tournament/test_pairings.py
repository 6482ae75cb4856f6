from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablic.tournament.berger import berger_round
from tablic.tournament.fixture import Part
from tablic.tournament.formats import Format
from tablic.tournament.pairing import all_rounds, group_round
from tablic.tournament.plan import Plan, most_swiss_rounds
from tablic.tournament.standings import standings
from tests.tablic.tournament.simulate import by_chance, by_seed, play

FIELDS = range(2, 65)

# FIDE Handbook C.05, Annex 1.
BERGER = {
    4: "1-4 2-3 / 4-3 1-2 / 2-4 3-1",
    6: "1-6 2-5 3-4 / 6-4 5-3 1-2 / 2-6 3-1 4-5 / 6-5 1-4 2-3 / 3-6 4-2 5-1",
    8: "1-8 2-7 3-6 4-5 / 8-5 6-4 7-3 1-2 / 2-8 3-1 4-7 5-6 / 8-6 7-5 1-4 2-3 / 3-8 4-2 5-1 6-7"
    " / 8-7 1-6 2-5 3-4 / 4-8 5-3 6-2 7-1",
    10: "1-10 2-9 3-8 4-7 5-6 / 10-6 7-5 8-4 9-3 1-2 / 2-10 3-1 4-9 5-8 6-7 / 10-7 8-6 9-5 1-4 2-3"
    " / 3-10 4-2 5-1 6-9 7-8 / 10-8 9-7 1-6 2-5 3-4 / 4-10 5-3 6-2 7-1 8-9 / 10-9 1-8 2-7 3-6 4-5"
    " / 5-10 6-4 7-3 8-2 9-1",
}


def meetings(fixtures):
    return Counter(pair for each in fixtures for pair in combinations(sorted(each.entrants), 2))


def appearances(fixtures):
    return Counter((each.round, entrant) for each in fixtures for entrant in each.entrants)


def byes(fixtures):
    return Counter(each.entrants[0] for each in fixtures if len(each.entrants) == 1)


def losses(fixtures):
    return Counter(entrant for each in fixtures for entrant, _, points in each.meetings() if not points)


@pytest.mark.parametrize("size", BERGER)
def test_the_rounds_are_those_of_the_published_berger_tables(size):
    for number, line in enumerate(BERGER[size].split(" / "), 1):
        pairs = [tuple(map(int, pair.split("-"))) for pair in line.split()]
        assert berger_round(size, number) == pairs
        assert berger_round(size - 1, number) == [tuple(n for n in pair if n != size) for pair in pairs]


@pytest.mark.parametrize("cycles", [1, 2])
@pytest.mark.slow
def test_in_a_round_robin_everyone_meets_everyone_once_a_cycle(cycles):
    for size in FIELDS:
        plan = Plan(Format.ROUND_ROBIN, size, cycles=cycles)
        fixtures, _ = play(plan, by_seed)
        assert meetings(fixtures) == dict.fromkeys(combinations(range(1, size + 1), 2), cycles)
        assert set(appearances(fixtures).values()) == {1}
        assert [(row.rank, row.entrant, row.points) for row in standings(plan, fixtures)] == [
            (seed, seed, cycles * (size - seed)) for seed in range(1, size + 1)
        ]


@pytest.mark.parametrize("sides", [3, 4])
def test_larger_tables_are_balanced(sides):
    for size in range(sides, 65):
        fixtures, _ = play(Plan(Format.ROUND_ROBIN, size, sides), by_seed)
        met = meetings(fixtures)
        assert {len(set(each.entrants)) for each in fixtures} == {sides}
        assert len(set(Counter(entrant for each in fixtures for entrant in each.entrants).values())) == 1
        assert len(met) == size * (size - 1) // 2
        assert max(met.values()) - min(met.values()) <= (size > 7)
        assert set(appearances(fixtures).values()) == {1}


@pytest.mark.slow
def test_every_swiss_round_is_played_with_no_pairing_twice_and_one_bye_at_most():
    for size in FIELDS:
        on_the_edge = {0, (size + 1) // 2, (size + 3) // 2, size} if size <= 24 or size > 62 else {0}
        for rounds in on_the_edge:
            plan = Plan(Format.SWISS, size, swiss_rounds=rounds).fitted()
            fixtures, _ = play(plan, by_chance(Random(size + rounds)))
            assert appearances(fixtures) == {
                (number + 1, seed + 1): 1 for number in range(plan.swiss_rounds) for seed in range(size)
            }
            assert set(meetings(fixtures).values()) == {1}
            assert list(byes(fixtures).values()) == [1] * (plan.swiss_rounds * (size % 2))


@pytest.mark.parametrize(("size", "rounds"), [(8, 7), (5, 4), (6, 4), (6, 3)])
def test_a_swiss_with_nearly_as_many_rounds_as_bots_never_ends_early(size, rounds):
    for seed in range(100):
        fixtures, _ = play(Plan(Format.SWISS, size, swiss_rounds=rounds), by_chance(Random(seed)))
        assert len(meetings(fixtures)) == size // 2 * rounds


@given(st.data())
@settings(max_examples=150)
def test_a_swiss_goes_on_whoever_withdraws(data):
    size = data.draw(st.integers(2, 12))
    rounds = data.draw(st.integers(1, most_swiss_rounds(size)))
    leaving = data.draw(st.dictionaries(st.integers(1, size), st.integers(1, rounds)))
    plan = Plan(Format.SWISS, size, swiss_rounds=rounds)
    fixtures, _ = play(plan, by_chance(data.draw(st.randoms(use_true_random=True))), leaving)
    seen = appearances(fixtures)
    for seed in range(1, size + 1):
        assert all(seen[number, seed] == 1 for number in range(1, leaving.get(seed, rounds + 1)))
    assert set(meetings(fixtures).values()) | set(byes(fixtures).values()) <= {1}


def test_a_swiss_pairs_the_upper_half_with_the_lower_and_then_like_with_like():
    fixtures, _ = play(Plan(Format.SWISS, 8, swiss_rounds=3), by_seed)
    assert [each.entrants for each in fixtures[:9]] == [
        *[(1, 5), (2, 6), (3, 7), (4, 8)],
        *[(1, 3), (2, 4), (5, 7), (6, 8)],
        (1, 2),
    ]


def test_the_swiss_bye_goes_to_the_last_and_scores_one():
    plan = Plan(Format.SWISS, 7, swiss_rounds=3)
    first_round = group_round(plan, 1)
    assert first_round[-1].entrants == (7,)
    assert standings(plan, first_round)[0][1:3] == (7, 1)


def test_a_withdrawn_entrant_is_no_longer_paired():
    fixtures, _ = play(Plan(Format.SWISS, 16, swiss_rounds=4), by_seed, {3: 2})
    assert [each.round for each in fixtures if 3 in each.entrants] == [1]


def test_single_elimination_gives_the_top_seeds_the_byes_and_keeps_them_apart():
    for size in FIELDS:
        plan = Plan(Format.SINGLE_ELIMINATION, size)
        fixtures, order = play(plan, by_seed)
        rounds = all_rounds(plan)
        assert sorted(byes(fixtures)) == list(range(1, 2**rounds - size + 1))
        assert losses(fixtures) == dict.fromkeys(range(2, size + 1), 1)
        for each in fixtures:
            assert len(each.entrants) == 1 or sum(each.entrants) == 2 ** (rounds - each.round + 1) + 1
        assert [row.rank for row in standings(plan, fixtures, order)] == [1, 2, 3, 3, 5, 5, 5, 5, 9][
            :size
        ] + [2 ** (seed - 1).bit_length() // 2 + 1 for seed in range(10, size + 1)]


def test_a_match_for_third_place_separates_the_semifinals_losers():
    for size in FIELDS:
        plan = Plan(Format.SINGLE_ELIMINATION, size, third_place=True)
        fixtures, order = play(plan, by_chance(Random(size)))
        rows = standings(plan, fixtures, order)
        assert [row.rank for row in rows[:5]] == [1, 2, 3, 4, 5][:size]
        assert [losses(fixtures)[row.entrant] for row in rows[:4]] == [0, 1, 1, 2][:size]


def test_in_double_elimination_all_but_the_winner_lose_twice():
    resets = Counter()
    for size in FIELDS:
        for seed in range(3):
            plan = Plan(Format.DOUBLE_ELIMINATION, size)
            fixtures, order = play(plan, by_chance(Random(100 * size + seed)))
            winner, *others = rows = standings(plan, fixtures, order)
            lost, reset = losses(fixtures), fixtures[-1].part == Part.RESET
            assert [lost[row.entrant] for row in others] == [2] * (size - 1)
            assert lost[winner.entrant] == reset
            assert [row.rank for row in rows[:4]] == [1, 2, 3, 4][:size]
            assert set(appearances(fixtures).values()) == {1}
            assert fixtures[-1].round == all_rounds(plan) - (not reset)
            resets[reset] += 1
    assert min(resets[True], resets[False]) > 50


@pytest.mark.parametrize("group", [Format.ROUND_ROBIN, Format.SWISS])
def test_a_playoff_decides_the_top_and_the_group_the_rest(group):
    for size in range(2, 34):
        plan = Plan(group, size, playoff=4, third_place=True).fitted()
        fixtures, order = play(plan, by_chance(Random(size)))
        before = [row.entrant for row in standings(plan, fixtures)]
        after = [row.entrant for row in standings(plan, fixtures, order)]
        final = [each for each in fixtures if each.part == Part.WINNERS][-1]
        assert order == before[:4]
        assert after[0] == final.entrants[final.outcome.places.index(1)]
        assert (set(after[:2]), after[4:]) == (set(final.entrants), before[4:])


@pytest.mark.parametrize("kind", [Format.SINGLE_ELIMINATION, Format.DOUBLE_ELIMINATION])
def test_a_knockout_ends_even_if_all_but_the_last_seed_withdraw(kind):
    for size in range(2, 20):
        plan = Plan(kind, size)
        fixtures, order = play(plan, by_seed, dict.fromkeys(range(1, size), 1))
        assert [row.entrant for row in standings(plan, fixtures, order) if row.rank == 1] == [size]
