import copy
import json
import pickle

import pytest

from tablic import DECK, BadCard, card, cards, shuffled_deck
from tablic.shuffle import bot_seed
from tests.reference import reference_cases


@pytest.mark.parametrize("text", ["TD", "td", "10d", "10D", "10♦", "T♦", " 10♦\ufe0f ", "t♢"])
def test_the_ten_of_diamonds_is_read_however_it_is_typed(text):
    assert card(text) is DECK[37]
    assert json.dumps(card(text)) == '"TD"'


@pytest.mark.parametrize("text", ["", "T", "1D", "11D", "TX", "DT", "TDD", 37, None, ["TD"]])
def test_what_is_no_card_is_refused_with_an_example(text):
    with pytest.raises(BadCard, match="such as TD"):
        card(text)


def test_cards_are_read_from_text_or_a_list_in_the_order_given():
    assert cards("ks, 10♦ 2c") == cards(["KS", "TD", "2C"]) == ("KS", "TD", "2C")


def test_a_card_survives_copying_and_pickling():
    assert copy.deepcopy(card("AC")) is pickle.loads(pickle.dumps(card("AC"))) is DECK[0]


def test_decks_match_the_reference():
    for case in reference_cases("shuffles.jsonl"):
        assert list(shuffled_deck(case["seed"], case["deal"], case["round"])) == case["deck"]


def test_bot_seeds_differ_by_seat_and_deal_and_fit_a_signed_integer():
    seeds = {bot_seed("s", deal, seat) for deal in range(20) for seat in range(4)}
    assert len(seeds) == 80
    assert 2**30 < max(seeds) < 2**31
