import json
from collections import Counter
from random import Random
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablic import BASIC, DECK, BadRules, Game, Round, Seating, View, best_move
from tablic.game import winner
from tablic.records.read import checked_record
from tablic.records.replay import Replay
from tablic.records.write import game_json, record_head
from tests.tablic import brute_force
from tests.tablic.strategies import RULE_SETS, SEATINGS

every_variant = pytest.mark.parametrize(
    ("rules", "seating"), [(rules, seating) for rules in RULE_SETS for seating in SEATINGS], ids=repr
)


def random_step(game, random):
    if game.round.pending:
        game.answer(random.random() < 0.4)
    else:
        game.play(random.choice(game.round.options().moves))


def all_cards(state):
    return sorted(
        [*state.table, *state.stock, *(card for held in state.hands + state.piles for card in held)]
    )


@every_variant
@settings(max_examples=3)
@given(seed=st.integers(0, 10**6))
def test_random_games_conserve_cards_offer_legal_options_and_verify(rules, seating, seed):
    game, random = Game(rules, str(seed), seating, target=12), Random(seed)
    while not game.over:
        state = game.round
        assert all_cards(state) == sorted(DECK)
        if not state.pending and len(state.table) <= 6:
            legal = brute_force.moves(
                rules, [state.replay] if state.replay else state.hands[state.seat], state.table
            )
            allowed = {move for move, short in legal.items() if not (short and state.replay)}
            assert {(move.card, frozenset(move.take)) for move in state.options().moves} == allowed
        random_step(game, random)

    for state in game.rounds:
        sizes = [len(pile) for pile in state.piles]
        bonus = rules.most_cards * (sizes.count(max(sizes)) == 1)
        assert sum(state.points()) == rules.points_of(DECK) + rules.sweep * sum(state.sweeps) + bonus
    games = [game_json(game, leg, game.places(), None) for leg in seating.legs()]
    record = record_head(rules, seating, 12, str(seed), "abcd"[: seating.sides]) | {"games": games}
    Replay(checked_record(json.loads(json.dumps(record)))).verify()


@every_variant
@pytest.mark.slow
def test_a_view_is_the_same_whatever_the_hidden_cards_are(rules, seating):
    game, random = Game(rules, "views", seating, target=1), Random(2)
    while not game.over:
        for seat in range(seating.players):
            view = View.of(game.round, seat)
            facts = dict(vars(view))
            sample = view.sample(random)
            assert all_cards(sample) == sorted(DECK)
            assert vars(View.of(sample, seat)) == facts
            hidden = {card for other, hand in enumerate(game.round.hands) if other != seat for card in hand}
            shown = {view.replay, view.pending and view.pending.card}
            assert set(view.unseen) == {*hidden, *game.round.stock} - shown
            assert not any(repr(card) in repr(facts) for card in view.unseen)
        random_step(game, random)


def test_a_sample_deals_each_unseen_card_to_the_opponent_equally_often():
    view, random = Game(BASIC, "fair").view(), Random(3)
    held = Counter(card for _ in range(2100) for card in view.sample(random).hands[1])
    assert len(held) == 42
    assert 230 < min(held.values()) <= max(held.values()) < 370


def test_playing_on_a_copy_leaves_the_game_alone():
    game, random = Game(BASIC, "copy"), Random(4)
    before = vars(game.view())
    other = game.copy()
    while not other.over:
        random_step(other, random)
    assert vars(game.view()) == before
    assert len(game.rounds) == 1


def game_with_points(rounds, seating):
    game = Game(BASIC, "scripted", seating)
    with mock.patch.object(Round, "points", side_effect=rounds):
        while not game.over:
            game.play(best_move(BASIC, game.round.hands[game.round.seat], game.round.table))
    return game


def test_the_lead_passes_on_and_the_game_ends_at_the_target():
    game = game_with_points([[9, 2, 2], [9, 2, 2], [2, 2, 9], [1, 9, 2]], Seating(3))
    assert [state.leader for state in game.rounds] == [0, 1, 2, 0]
    assert (game.scores, game.places()) == ([21, 15, 15], [1, 2, 2])


def test_a_tie_at_the_top_is_played_off():
    game = game_with_points([[21, 21], [5, 5], [4, 9]], Seating(2))
    assert winner(game.places()) == 1


def test_after_five_extra_rounds_a_tie_is_a_draw():
    game = game_with_points([[21, 21]] + [[5, 5]] * 9, Seating(2))
    assert len(game.rounds) == 6
    assert winner(game.places()) is None


@pytest.mark.parametrize("target", [0, 1002, 21.0, True])
def test_a_target_out_of_range_is_refused(target):
    with pytest.raises(BadRules, match="1 to 1001"):
        Game(BASIC, "s", target=target)


@pytest.mark.parametrize(("seating", "legs"), list(zip(SEATINGS, [2, 6, 12, 2], strict=True)), ids=repr)
def test_legs_give_each_bot_each_side_and_each_neighbour_equally_often(seating, legs):
    sides = Counter((bot, seating.side(seat)) for leg in seating.legs() for seat, bot in enumerate(leg))
    follows = Counter((leg[seat - 1], bot) for leg in seating.legs() for seat, bot in enumerate(leg))
    assert len(set(seating.legs())) == legs
    assert (len(sides), len(follows)) == (seating.sides**2, seating.sides * (seating.sides - 1))
    assert len(set(sides.values())) == len(set(follows.values())) == 1
