"""The ending that a deal gets when only the bots' last moves are missing."""

import random
from collections import Counter

import pytest

from arena.evenings import last_moves
from arena.evenings.last_moves import worst_ending
from arena.evenings.scoring import lead_of
from tablic.game import Game
from tablic.referee.decisions import make
from tablic.rules import BASIC, CLASSIC
from tablic.seating import Seating
from tests.arena.play.tables import plain_decision


def before_the_first_seats_last_card(rules, seating, seed):
    game = Game(rules, str(seed), seating, target=1)
    while game.round.stock or game.round.seat != 0 or len(game.round.hands[0]) > 1:
        make(game, plain_decision(game))
    return game


def played_out_at_random(game, draw):
    game, last = game.copy(), len(game.rounds)
    while not game.over and len(game.rounds) == last:
        state = game.round
        make(game, draw.random() < 0.5 if state.pending else draw.choice(state.options().moves))
    return game


@pytest.mark.parametrize(
    ("rules", "seating"),
    [(BASIC, Seating(2, False)), (CLASSIC, Seating(3, False)), (BASIC, Seating(4, True))],
)
def test_no_way_to_play_on_gives_less_than_the_ending_that_is_chosen(rules, seating):
    draw, outcomes = random.Random(1), Counter()
    for seed in range(60):
        game = before_the_first_seats_last_card(rules, seating, seed)
        assert worst_ending(game, 0) is None
        make(game, draw.choice(game.round.options().moves))
        ending, others = worst_ending(game, 0), [played_out_at_random(game, draw) for _ in range(20)]
        if not all(each.over for each in others):
            assert ending is None, "another round could cost more"
            outcomes["tied"] += 1
        elif ending is not None:
            for decision in ending:
                make(game, decision)
            assert game.over
            assert lead_of(game.scores, 0) <= min(lead_of(each.scores, 0) for each in others)
            outcomes["finished"] += 1
    assert outcomes["finished"] > 45
    assert outcomes["tied"]


def test_a_deal_with_too_many_endings_is_not_finished(monkeypatch):
    game = before_the_first_seats_last_card(BASIC, Seating(4, True), 0)
    make(game, plain_decision(game))
    assert worst_ending(game, 0)
    monkeypatch.setattr(last_moves, "MAX_ENDINGS", 1)
    assert worst_ending(game, 0) is None
