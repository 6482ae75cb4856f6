import doctest
import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tablic import Move
from tablic.records.read import BadRecord
from tablic.rl.games import decisions, read_games
from tests.reference import ROOT
from tests.saved_as import SAVED_AS

PAGE = ROOT / "docs/authors/learning.md"


@pytest.fixture
def exported(record_text):
    record = json.loads(record_text)
    games = record.pop("games")
    return "".join(json.dumps(record | game, ensure_ascii=False) + "\n" for game in games)


def test_a_games_decisions_include_its_challenges(exported, tmp_path):
    (tmp_path / "games").write_bytes(gzip.compress(exported.encode()))
    game = next(read_games(tmp_path / "games"))
    made = list(decisions(game))
    moves = [move for played in game["rounds"] for move in played["moves"]]
    challenges = sum(bool(move["challenged"]) for move in moves)
    assert sum(decision is True for _, decision in made) == challenges > 0
    assert sum(isinstance(decision, Move) for _, decision in made) == len(moves) + challenges
    assert all(view.pending if isinstance(made, bool) else made.card in view.hand for view, made in made)


@pytest.mark.parametrize("way", SAVED_AS)
def test_games_read_the_same_however_they_were_saved(exported, tmp_path, way):
    (tmp_path / "clean").write_bytes(exported.encode())
    (tmp_path / "saved").write_bytes(SAVED_AS[way](exported + "\n"))
    assert list(read_games(tmp_path / "saved")) == list(read_games(tmp_path / "clean"))


def test_a_damaged_game_is_named_by_its_line(exported, tmp_path):
    (tmp_path / "games").write_bytes(exported[:-50].encode())
    with pytest.raises(BadRecord, match=r"line 2, column \d+: this is not JSON"):
        list(read_games(tmp_path / "games"))


def test_the_pages_policy_plays_in_the_sandbox(tablic):
    [source] = re.findall(
        r"```python\n(import numpy as np.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL
    )
    Path("bot.py").write_text(source)
    np.save("weights.npy", np.random.default_rng(0).normal(size=(432, 55)))
    assert "passes the check" in tablic("check", ".").output


def test_the_pages_examples_give_what_they_show():
    for library in ("gymnasium", "pettingzoo", "pyspiel"):
        pytest.importorskip(library, reason="needs the extra [rl]")
    failed, tried = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (failed, tried > 15) == (0, True)


@pytest.mark.slow
def test_the_example_learns_and_writes_a_bot_that_runs_in_the_sandbox(tablic):
    pytest.importorskip("gymnasium", reason="needs the extra [rl]")
    subprocess.run(
        [sys.executable, ROOT / "examples/numpy_policy/train.py", "learner", "--steps=8"], check=True
    )
    Path("blank").mkdir()
    Path("blank/bot.py").write_text("import tablic\ntablic.run(lambda view: view.options[0])")
    tablic(
        "match", "learner", "blank", "--sandbox", "--deals=1", "--to=101", "--seed=1", "--record=match.json"
    )
    games = json.loads(Path("match.json").read_text())["games"]
    assert [(game["fault"], game["seats"][game["winner"]]) for game in games] == [(None, 0)] * 2
