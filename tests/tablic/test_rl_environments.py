import json
import warnings
from pathlib import Path
from random import Random

import pytest

from tablic import BASIC, best_move, shuffled_deck
from tablic.rl import FINISH, actions_of
from tests.bots import FIRST_OPTION

gymnasium = pytest.importorskip("gymnasium", reason="needs the extra [rl]")
pytest.importorskip("pettingzoo", reason="needs the extra [rl]")

from gymnasium.utils.env_checker import check_env  # noqa: E402
from pettingzoo.test import api_test, seed_test  # noqa: E402

from tablic.rl import pettingzoo  # noqa: E402

TABLES = [{}, {"rules": "classic", "reward": "points"}, {"players": 3}, {"players": 4, "teams": True}]


def make(**options):
    return gymnasium.make("tablic.rl.gymnasium:Tablic-v0", **options)


@pytest.mark.parametrize("options", TABLES, ids=str)
def test_pettingzoos_own_tests_pass(options):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Observation (is not a NumPy|space for each agent probably)")
        api_test(pettingzoo.env(**options, target=1), num_cycles=300)
    seed_test(lambda: pettingzoo.env(**options), num_cycles=100)


def play_out(env, dice):
    earned = dict.fromkeys(env.possible_agents, 0)
    for agent in env.agent_iter():
        seen, reward, ended, _, info = env.last()
        earned[agent] += reward
        env.step(None if ended else dice.choice(seen["action_mask"].nonzero()[0]))
    return list(earned.values()), info


def test_rewards_add_up_to_the_outcome_or_the_lead():
    found = {}
    for reward in ("outcome", "points"):
        env = pettingzoo.env(players=4, teams=True, reward=reward)
        env.reset(seed=5)
        found[reward], info = play_out(env, Random(1))
    lead = info["scores"][0] - info["scores"][1]
    assert max(info["scores"]) >= 21
    assert found == {"points": [lead, -lead] * 2, "outcome": [1, -1] * 2 if lead > 0 else [-1, 1] * 2}


def test_a_seed_gives_the_deals_of_a_match():
    env = pettingzoo.raw_env()
    for deal, seed in enumerate((7, None, None)):
        env.reset(seed=seed)
        assert env.view("player_0").table == shuffled_deck("7", deal)[:4]


def test_an_illegal_action_loses_the_game_and_one_outside_the_space_is_an_error():
    env = pettingzoo.env()
    env.reset(seed=1)
    with pytest.raises(ValueError, match="from 0 to 54"):
        env.step(55)
    env.step(FINISH)
    assert env.rewards == {"player_0": -1, "player_1": 1}
    assert "the action finish is not one of" in env.infos["player_0"]["fault"]


@pytest.mark.parametrize("options", TABLES, ids=str)
def test_gymnasiums_own_check_passes(options):
    check_env(make(**options, opponent="random").unwrapped)


@pytest.mark.parametrize("opponent", ["random", "careful", "first.py"])
def test_an_episode_is_the_game_that_the_referee_plays(tablic, opponent):
    Path("first.py").write_text(FIRST_OPTION)
    tablic("match", "greedy", opponent, "--seed=4", "--deals=1", "--to=1", "--record=match.json")
    for seat, game in enumerate(json.loads(Path("match.json").read_text())["games"]):
        with make(opponent=opponent, seat=seat, target=1, reward="points") as env:
            env.reset(seed=4)
            ended, earned = False, 0
            while not ended:
                view = env.unwrapped.view()
                for action in [53] if view.pending else actions_of(best_move(BASIC, view.hand, view.table)):
                    _, reward, ended, _, info = env.step(action)
                    earned += reward
        assert list(info["scores"]) == game["scores"]
        assert earned == game["scores"][seat] - game["scores"][1 - seat]


def test_an_opponents_fault_is_a_win(tmp_path):
    (tmp_path / "broken.py").write_text("raise SystemExit")
    with make(opponent=tmp_path / "broken.py", seat=1) as env:
        mask = env.reset()[1]["action_mask"]
        _, reward, ended, _, info = env.step(mask.argmax())
    assert (reward, ended, info["fault"][:6]) == (1, True, "seat 0")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponent": "nobody"}, "neither a house bot"),
        ({"seat": 2}, "from 0 to 1"),
        ({"reward": "x"}, "outcome"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        make(**options)
