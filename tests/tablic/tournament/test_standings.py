import pytest

from tablic.tournament.fixture import (
    BYE,
    Fixture,
    Outcome,
    Part,
    Reason,
    Score,
    group_outcome,
    is_level,
    knockout_outcome,
)
from tablic.tournament.formats import Format
from tablic.tournament.plan import Plan
from tablic.tournament.standings import left_without_playing, standings
from tests.tablic.tournament.simulate import by_seed, play

PLACES = {"1": (1, 2), "+": (1, 2), "=": (1, 1), "0": (2, 1), "-": (2, 1)}

# The final of the 8th World Correspondence Chess Championship, with its published Sonneborn–Berger scores.
CORRESPONDENCE = """
    .==1==11=1=1111 11   69.5
    =.0=1=111=11111 11   66.75
    =1.=====11=1111 10.5 67.5
    0==.=1=011=1=1= 8.5  54.75
    =0==.====011=11 8    47.75
    ===0=.==01==011 7    45.25
    00====.=10==11= 7    42.5
    00=1===.0=101=1 7    41.5
    =000=101.1====1 7    41.5
    0=00101=0.11101 7    40.5
    =0==0==0=0.01=1 5.5  33.25
    00000==1=01.==1 5.5  28.5
    000==100=00=.=1 4.5  24.75
    0000000==1===.1 4.5  22.75
    000=00=0000000. 1    7.75
"""

# FIDE's exercises in tie-breaking (2023). F is a forfeit. Number 12 is known only from others' rows.
EXERCISE = {
    1: "+9 =13 =2 +15 =4",
    2: "+10 +7 =1 +16 =3",
    3: "=11 +6 +8 =4 =2",
    4: "+12 =BYE +13 =3 =1",
    5: "-13 -15 +11 =7 +10",
    6: "-14 -3 +BYE +10 +8",
    7: "+15 -2 -16 =5 -11",
    8: "=16 +14 -3 +13 -6",
    9: "-1 -10 =BYE -F11 +BYE",
    10: "-2 +9 -15 -6 -5",
    11: "=3 -16 -5 +F9 +7",
    13: "+5 =1 -4 -8 -14",
    14: "+6 -8 -F12 -- +13",
    15: "-7 +5 +10 -1 -16",
    16: "=8 +11 +7 -2 +15",
}


def game(first, second, mark, number=1, reason=Reason.GAMES):
    return Fixture(Part.GROUP, number, 1, (first, second), Outcome(PLACES[mark], reason))


def test_sonneborn_berger_agrees_with_a_published_championship():
    lines = [line.split() for line in CORRESPONDENCE.strip().splitlines()]
    fixtures = [
        game(row, column, mark)
        for row, (marks, *_) in enumerate(lines, 1)
        for column, mark in enumerate(marks, 1)
        if column > row
    ]
    rows = sorted(standings(Plan(Format.ROUND_ROBIN, 15), fixtures), key=lambda row: row.entrant)
    assert [(row.points, row.tie_breaks["sonneborn_berger"]) for row in rows] == [
        (float(points), float(score)) for _, points, score in lines
    ]
    assert [row.rank for row in rows[:2]] == [1, 2]
    # Of the five on 7 points, the ninth and tenth took most from the others.
    assert [(row.rank, row.tie_breaks["head_to_head"]) for row in rows[5:10]] == [
        (7, 2),
        (8, 2),
        (9, 1.5),
        (6, 3),
        (10, 1.5),
    ]


def test_sonneborn_berger_agrees_with_a_worked_double_round_robin():
    """From Sensei's Library."""
    beaten = {1: [2, 3, 3, 4], 2: [1, 3, 4, 4], 3: [2, 4, 4], 4: [1]}
    fixtures = [game(winner, loser, "1") for winner, losers in beaten.items() for loser in losers]
    rows = standings(Plan(Format.ROUND_ROBIN, 4, cycles=2), fixtures)
    assert [(row.rank, row.points, row.tie_breaks["sonneborn_berger"]) for row in rows] == [
        (1, 4, 11),
        (2, 4, 9),
        (3, 3, 6),
        (4, 1, 4),
    ]


def test_buchholz_agrees_with_fides_exercises():
    fixtures = []
    for entrant, line in EXERCISE.items():
        for number, result in enumerate(line.split(), 1):
            opponent = result[1:].removeprefix("F")
            if result == "+BYE":
                fixtures.append(Fixture(Part.GROUP, number, 1, (entrant,), BYE))
            elif result == "=BYE":
                fixtures.append(game(entrant, 17, "=", number, Reason.AWARD))
            elif result != "--" and (int(opponent) > entrant or opponent == "12"):
                reason = Reason.FORFEIT if "F" in result else Reason.GAMES
                fixtures.append(game(entrant, int(opponent), result[0], number, reason))
    rows = standings(Plan(Format.SWISS, 17, swiss_rounds=5), fixtures)
    found = {row.entrant: row.tie_breaks["buchholz"] for row in rows}
    published = {2: 13, 1: 12.5, 3: 15.5, 5: 8.5, 8: 13.5, 11: 13.5, 16: 12.5}
    assert {entrant: found[entrant] for entrant in published} == published
    assert [row.entrant for row in rows if row.entrant in (1, 2, 3)] == [2, 3, 1]


def test_a_swiss_opponents_withdrawal_counts_as_draws_for_those_who_met_it():
    fixtures = [game(1, 3, "1"), game(2, 4, "1"), game(1, 2, "=", 2), Fixture(Part.GROUP, 2, 2, (4,), BYE)]
    rows = standings(Plan(Format.SWISS, 4, swiss_rounds=2), fixtures)
    assert [(row.entrant, row.tie_breaks["buchholz"]) for row in rows[:2]] == [(2, 2.5), (1, 2)]


@pytest.mark.parametrize(("edition", "buchholz"), [(2, 4), (1, 2)])
def test_the_swiss_rounds_after_a_withdrawal_count_as_against_ones_own_points(edition, buchholz):
    plan = Plan(Format.SWISS, 8, swiss_rounds=3, edition=edition)
    fixtures, _ = play(plan, by_seed, leaving={1: 3})
    [row] = [row for row in standings(plan, fixtures) if row.entrant == 1]
    assert (row.points, row.tie_breaks["buchholz"]) == (2, buchholz)


@pytest.mark.parametrize("third_place", [False, True])
@pytest.mark.parametrize("format", [Format.SINGLE_ELIMINATION, Format.DOUBLE_ELIMINATION])
def test_two_who_both_leave_a_semifinal_rank_below_those_who_played(format, third_place):
    plan = Plan(format, 4, third_place=third_place)
    fixtures, order = play(plan, by_seed, leaving={1: 1, 4: 1})
    assert [(row.rank, row.entrant) for row in standings(plan, fixtures, order)] == [
        (1, 2),
        (2, 3),
        (3, 1),
        (3, 4),
    ]
    assert left_without_playing(fixtures) == {1, 4}


@pytest.mark.parametrize(("edition", "ranked"), [(2, [2, 3, 1, 4]), (1, [2, 1, 3, 4])])
def test_a_forfeit_by_both_sides_takes_neither_further_in_a_playoff(edition, ranked):
    plan = Plan(Format.ROUND_ROBIN, 4, playoff=4, edition=edition)
    fixtures, order = play(plan, by_seed, leaving={1: 4, 4: 4})
    assert [row.entrant for row in standings(plan, fixtures, order)] == ranked


def test_those_whom_nothing_separates_share_a_rank():
    fixtures = [game(1, 2, "="), game(1, 3, "1"), game(2, 3, "1")]
    assert [row.rank for row in standings(Plan(Format.ROUND_ROBIN, 3), fixtures)] == [1, 1, 3]


def test_a_disqualified_bot_comes_last_and_its_opponents_get_their_points_back():
    fixtures = [game(1, 2, "1"), game(1, 3, "="), game(2, 3, "1")]
    rows = standings(Plan(Format.ROUND_ROBIN, 3), fixtures, disqualified={1})
    assert [(row.entrant, row.points) for row in rows] == [(2, 2), (3, 1), (1, 0)]


def test_a_table_counts_as_a_match_against_each_of_the_others():
    outcome = group_outcome([Score(3, 0, 90), Score(6, 0, 10), Score(3, 2, 50)])
    rows = standings(Plan(Format.ROUND_ROBIN, 3, 3), [Fixture(Part.GROUP, 1, 1, (1, 2, 3), outcome)])
    assert [(row.entrant, row.points) for row in rows] == [(2, 2), (1, 0.5), (3, 0.5)]


@pytest.mark.parametrize(
    ("first", "second", "extra_deals", "expected"),
    [
        ((5, 3, 10), (3, 0, 99), False, ((1, 2), "games")),
        ((4, 1, 99), (4, 0, 10), False, ((2, 1), "faults")),
        ((4, 1, 99), (4, 1, 98), False, ((1, 2), "scores")),
        ((6, 0, 99), (4, 0, 99), True, ((1, 2), "extra_deals")),
        ((7, 0, 99), (7, 0, 99), True, ((2, 1), "seed")),
    ],
)
def test_a_level_knockout_match_goes_down_the_tie_breaks(first, second, extra_deals, expected):
    scores = [Score(*first), Score(*second)]
    assert knockout_outcome(scores, 1, extra_deals=extra_deals) == expected
    assert is_level(scores) == (expected[1] == "seed")
