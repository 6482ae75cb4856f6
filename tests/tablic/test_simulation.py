import itertools
from random import Random

import numpy as np
import pytest

from tablic import BASIC, CLASSIC, Game, Move, Round, View, best_move, card
from tablic.simulation import leads, play_out, takes
from tablic.simulation.hands import likely_deals, odds_of_holding
from tablic.simulation.playouts import Rounds
from tablic.simulation.takes import takes_for
from tests.tablic.rules_files.harness import SEATINGS, rule_sets
from tests.tablic.test_expert import deck_that_begins


def after_random_moves(rules, seating, moves, random):
    """Plays on until the round has had that many, and stops at a challenge if the last is short."""
    game = Game(rules, "simulation", seating, deal=moves)
    for _ in range(moves):
        while game.round.pending:
            game.answer(False)
        game.play(random.choice(game.view().options))
    return game


def stand(state, move):
    state.play(move)
    while state.pending:
        state.answer(False)


def dealt(view, hidden):
    """Makes the engine's round for one row of hidden cards."""
    state, deck = view.sample(Random(0)), takes_for(view.rules).deck
    left = [deck[place] for place in hidden]
    for hand in state.hands:
        hand[:] = [left.pop(0) if each in view.unseen else each for each in hand]
    state.stock, state.pending = tuple(left), None
    return state


def beside_the_engine(view, moves, deals):
    """Plays rounds both ways, and returns the share of moves that won as much as greedy's would have."""
    known, dice = takes_for(view.rules), np.random.default_rng(1)
    unseen = np.array([known.place[each] for each in view.unseen], np.int64)
    hidden = np.array([dice.permutation(unseen) for _ in range(deals)])
    rounds, states, as_good = Rounds(view, moves, hidden), [], []
    for move, row in itertools.product(moves, hidden):
        states.append(dealt(view, row))
        stand(states[-1], move)
    while not rounds.over:
        for state, *sets in zip(states, *rounds.play_greedily(), strict=True):
            [played], take = ([each for at, each in enumerate(known.deck) if bits >> at & 1] for bits in sets)
            best = best_move(view.rules, state.hands[state.mover], state.table)
            won = [view.rules.points_of([played, *take]), len(take)]
            as_good.append(won == [view.rules.points_of([best.card, *best.take]), len(best.take)])
            stand(state, Move(played, tuple(take)))  # raises if it is illegal
    assert all(state.over for state in states)
    assert rounds.points().T.tolist() == [state.points() for state in states]
    return as_good


def test_every_simulated_move_is_legal_and_every_score_right_under_any_rules_and_seating():
    random, challenges = Random(2), 0
    for rules, seating in itertools.product(rule_sets(random), SEATINGS):
        for played in (random.randrange(40), 47):
            view = after_random_moves(rules, seating, played, random).view()
            challenges += 1 if view.pending else 0
            beside_the_engine(view, [view.pending] if view.pending else view.options[-3:], 2)
            assert np.isfinite(leads(view, [view.pending or view.options[0]], 2)).all()
    assert challenges > 10


@pytest.mark.parametrize("rules", [BASIC, CLASSIC], ids=lambda rules: rules.name)
def test_the_seats_play_almost_as_greedy_does(rules, monkeypatch):
    monkeypatch.setattr(takes, "_MAX_TABLES", 200)  # so that it forgets in mid-round too
    view = Game(rules, "greedy").view()
    as_good = beside_the_engine(view, view.options[:2], 60)
    assert as_good.count(True) > 0.99 * len(as_good)


def test_all_moves_meet_the_same_deals_and_a_seed_repeats_them():
    view = Game(CLASSIC, "same", SEATINGS[1]).view()
    points = play_out(view, [view.options[0]] * 2, 2500, Random(1))
    assert points.shape == (2, 2500, 3)
    assert (points[0] == points[1]).all()
    assert len(np.unique(points[0], axis=0)) > 300
    assert (points == play_out(view, [view.options[0]] * 2, 2500, Random(1))).all()


def test_a_lead_is_the_viewers_and_a_card_from_elsewhere_is_refused():
    game = after_random_moves(CLASSIC, SEATINGS[0], 47, Random(3))
    view = game.view()
    game.play(view.options[0])
    points = game.rounds[0].points()
    assert leads(view, view.options[:1], 1) == [points[1] - points[0]]
    with pytest.raises(ValueError, match="mover's hand"):
        leads(view, [Move(view.captured[0][0])], 1)


def test_a_card_that_would_have_taken_the_ten_of_diamonds_is_seldom_dealt_to_who_left_it():
    state = Round(CLASSIC, deck_that_begins("TD KC KD KH 3C 3D 3H 3S 4C 4D"))
    state.play(Move(card("3C")))
    view, deck = View.of(state, 1), takes_for(CLASSIC).deck
    rows = likely_deals(view, 2000, np.random.default_rng(1), odds_of_holding(view))
    assert all(sorted(deck[place] for place in row) == sorted(view.unseen) for row in rows[:20])
    held = {name: np.count_nonzero(rows[:, :5] == deck.index(card(name))) for name in ("TS", "9S")}
    assert 0 < held["TS"] < held["9S"] / 5
