from random import Random

import pytest
from hypothesis import given, settings

from tablic import BASIC, DECK, Move, cards, is_short
from tablic.options import MAX_OPTIONS, options, replay_options
from tests.tablic import brute_force
from tests.tablic.strategies import RULE_SETS, positions


def listed(moves):
    return [(move.card, frozenset(move.take)) for move in moves]


@settings(max_examples=300)
@given(positions())
def test_options_are_all_moves_in_order_unless_there_are_too_many(position):
    rules, hand, table = position
    expected = brute_force.moves(rules, hand, table)
    moves, more = options(rules, hand, table)
    assert more == (len(expected) > MAX_OPTIONS)
    assert listed(moves) == sorted(listed(moves) if more else expected, key=brute_force.option_order)
    if expected[hand[0], frozenset()]:
        full = [move for move, short in expected.items() if move[0] == hand[0] and not short]
        assert listed(replay_options(rules, hand[0], table).moves) == sorted(
            full, key=brute_force.option_order
        )


def test_exactly_two_hundred_moves_are_all_listed():
    ranks = {"values": {rank: [0 if rank in "JQK" else 9] for rank in BASIC.values} | {"A": [1], "2": [2]}}
    rules, table = BASIC.changed(**ranks), cards("JC JD JH QC QD QH AC AD")
    # 63 takes for a face, 64 for a two, and a lay-down for each card.
    hand = cards("KC 2C 2D 9C 9D 9H 9S TC TD")
    assert len(options(rules, hand, table).moves) == 200
    assert not options(rules, hand, table).more
    assert options(rules, [*hand, *cards("TH")], table).more


@pytest.mark.parametrize("rules", RULE_SETS, ids=lambda rules: rules.name)
def test_a_crowded_table_offers_every_lay_down_and_a_full_take_for_each_card(rules):
    random = Random(1)
    for size in range(24, 47):
        deck = random.sample(DECK, 52)
        hand, table = deck[:6], deck[6 : 6 + size]
        moves, more = options(rules, hand, table)
        assert len(moves) <= MAX_OPTIONS
        assert more or size < 36
        for card in hand:
            assert Move(card) in moves
            assert not all([is_short(rules, move, table) for move in moves if move.card == card])  # noqa: C419
            if is_short(rules, Move(card), table):
                replays = replay_options(rules, card, table).moves
                assert 1 <= len(replays) <= MAX_OPTIONS
                assert not any(is_short(rules, move, table) for move in replays)
