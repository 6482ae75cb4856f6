from itertools import islice
from unittest import mock

import pytest
from hypothesis import given, settings

from tablic import (
    BASIC,
    CLASSIC,
    DECK,
    InvalidTake,
    Move,
    NotOnTable,
    TakenTwice,
    best_move,
    best_take,
    can_take,
    card,
    cards,
    is_short,
    legal_moves,
)
from tablic.rules import RULE_SETS
from tests.reference import reference_cases
from tests.tablic import brute_force
from tests.tablic.strategies import positions

BY_RANK = BASIC.changed(faces="rank")


def short(rules, played, take, table):
    return is_short(rules, Move(card(played), cards(take)), cards(table))


def test_an_eight_takes_three_groups_at_once():
    assert can_take(BASIC, card("8S"), cards("5D 3C 8C 6H 2S"))


def test_a_card_is_in_one_group_only():
    assert not can_take(BASIC, card("8S"), cards("5D 3C 3H"))


def test_in_basic_a_face_goes_along_but_not_alone():
    assert can_take(BASIC, card("8S"), cards("5D 3C KH"))
    assert not can_take(BASIC, card("8S"), cards("KH"))
    assert can_take(BASIC, card("JS"), cards("KH QC"))


def test_by_rank_a_face_takes_only_its_own_rank():
    assert can_take(BY_RANK, card("KS"), cards("KH KD"))
    assert not can_take(BY_RANK, card("JS"), cards("KH"))
    assert not can_take(BY_RANK, card("8S"), cards("5D 3C KH"))


def test_in_classic_each_ace_counts_as_the_player_likes():
    assert can_take(CLASSIC, card("JS"), cards("AC AD"))
    assert can_take(CLASSIC, card("AS"), cards("6C 5D AH"))


def test_a_move_is_short_if_it_leaves_a_group_or_a_face():
    assert short(BASIC, "8S", "", "5D 3C")
    assert short(BASIC, "8S", "8C", "8C 5D 3C")
    assert short(BASIC, "8S", "8C", "8C KD")
    assert not short(BASIC, "8S", "", "KD")


def test_regrouping_what_was_taken_does_not_make_a_move_short():
    assert not short(CLASSIC, "JS", "AC AD", "AC AD 9C 2H")


@pytest.mark.parametrize(
    ("take", "error", "words"),
    [
        ("5D", InvalidTake, "add up to 8"),
        ("8C", NotOnTable, "8C is not on the table"),
        ("4C 4C", TakenTwice, "twice"),
    ],
)
def test_a_wrong_take_names_the_rule(take, error, words):
    with pytest.raises(error, match=words):
        short(BASIC, "8S", take, "5D 4C")


def test_moves_match_the_reference():
    for case in reference_cases("moves.jsonl"):
        rules, table = RULE_SETS[case["rules"]], cards(case["table"])
        found = [
            (move.card, sorted(move.take), is_short(rules, move, table))
            for move in legal_moves(rules, cards(case["hand"]), table)
        ]
        assert sorted(found) == sorted(
            (move["card"], sorted(move["take"]), move["short"]) for move in case["moves"]
        )


@settings(max_examples=400)
@given(positions())
@pytest.mark.slow
def test_moves_and_their_verdicts_equal_brute_force(position):
    rules, hand, table = position
    expected = brute_force.moves(rules, hand, table)
    moves = list(legal_moves(rules, hand, table))
    assert len(moves) == len(expected)
    assert {(move.card, frozenset(move.take)): is_short(rules, move, table) for move in moves} == expected
    assert sorted(legal_moves(rules, hand, table, short=False)) == sorted(
        move for move in moves if not expected[move.card, frozenset(move.take)]
    )
    for take in brute_force.subsets(table):
        assert can_take(rules, hand[0], take) == ((hand[0], frozenset(take)) in expected)


@pytest.mark.parametrize("small_table", [0, 9], ids=["searching", "listing"])
@settings(max_examples=300)
@given(position=positions())
@pytest.mark.slow
def test_the_best_move_equals_brute_force(small_table, position):
    with mock.patch("tablic.moves.SMALL_TABLE", small_table):
        move = best_move(*position)
    assert (move.card, frozenset(move.take)) == brute_force.greedy(*position)


@settings(max_examples=100)
@given(positions(most=15))
def test_on_larger_tables_the_full_takes_are_those_that_the_verdict_calls_full(position):
    rules, hand, table = position
    taker, counts = rules.capture.taker[hand[0]], rules.capture.counts(table)
    judged = [
        take
        for take in taker.takes(counts)
        if not is_short(rules, Move(hand[0], rules.capture.pick(take, table)), table)
    ]
    assert sorted(taker.full_takes(counts)) == sorted(judged)


def test_a_table_with_millions_of_takes_is_listed_lazily_and_searched_exactly():
    king, table = DECK[-1], DECK[:48]
    assert len(set(islice(legal_moves(CLASSIC, [king], table), 1000))) == 1000
    left = set(table) - set(best_take(CLASSIC, king, table))
    # The table totals 12 more than a multiple of 14, and two plain cards cost less than a jack.
    assert left == set(cards("6H 6S"))
    assert can_take(CLASSIC, king, set(table) - left)
