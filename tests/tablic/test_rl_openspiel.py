import json
import pickle
from pathlib import Path
from random import Random

import numpy as np
import pytest

from tablic import BASIC, Game

pyspiel = pytest.importorskip("pyspiel", reason="needs the extra [rl]")

from open_spiel.python.algorithms import ismcts, mcts  # noqa: E402

import tablic.rl.openspiel  # noqa: E402, F401

GAMES = ["python_tablic", "python_tablic(players=3,rules=classic)", "python_tablic(players=4,teams=True)"]


@pytest.mark.parametrize("name", GAMES)
def test_openspiels_own_test_passes(name):
    pyspiel.random_sim_test(pyspiel.load_game(name), num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize("name", GAMES)
def test_a_resampled_state_looks_the_same_from_that_seat_alone(name):
    dice, game = Random(1), pyspiel.load_game(name)
    state, differed = game.new_initial_state(), 0
    while not state.is_terminal():
        seat = dice.randrange(game.num_players())
        other = state.resample_from_infostate(seat, dice.random)
        assert other.information_state_string(seat) == state.information_state_string(seat)
        assert other.observation_tensor(seat) == state.observation_tensor(seat)
        assert (other.current_player(), other.history()[52:]) == (
            state.current_player(),
            state.history()[52:],
        )
        differed += other.information_state_string((seat + 1) % 2) != state.information_state_string(
            (seat + 1) % 2
        )
        state.apply_action(dice.choice(state.legal_actions()))
    assert differed > 30
    assert sum(state.returns()) == pytest.approx(0)


def test_a_state_from_a_bots_view_can_be_resampled_too():
    dice, view = Random(2), Game(BASIC, "view").view()
    state = pyspiel.load_game("python_tablic").state_from_view(view, dice)
    other = state.resample_from_infostate(0, dice.random)
    assert state.legal_actions() == other.legal_actions() == [card.number for card in view.hand]
    assert state.view(1).hand != other.view(1).hand
    assert state.information_state_string(0) == other.information_state_string(0)


def test_openspiels_ismcts_plays_a_round_as_it_comes():
    game, dice = pyspiel.load_game("python_tablic"), np.random.RandomState(3)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, dice), 8, 3, random_state=dice)
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(
            bot.step(state) if state.current_player() == 0 else dice.choice(state.legal_actions())
        )
    points = state.position.round.points()
    assert state.returns() == [points[0] - points[1], points[1] - points[0]]


def test_ismcts_plays_under_the_referee(tablic):
    tablic("match", "ismcts", "random", "--to=1", "--deals=1", "--move-ms=10", "--record=match.json")
    games = json.loads(Path("match.json").read_text())["games"]
    assert [game["fault"] for game in games] == [None, None]
    assert all(game["usage"][game["seats"].index(0)]["cpu_ms"] > 100 for game in games)
    assert "inside the sandbox" in tablic("match", "ismcts", "random", "--sandbox").output


def test_a_game_whose_rules_are_json_survives_pickling_and_serialising():
    game = pyspiel.load_game("python_tablic", {"rules": json.dumps({"base": "classic", "sweep": 5})})
    state = game.new_initial_state()
    for _ in range(55):
        state.apply_action(state.legal_actions()[0])
    read_game, read_state = pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, state))
    assert str(read_state) == str(pickle.loads(pickle.dumps(state))) == str(state)
    for copy in (read_game, pickle.loads(pickle.dumps(game)), pyspiel.load_game(str(game))):
        assert (copy.rules.to_json(), copy.rules.sweep) == (game.rules.to_json(), 5)
