import json
import statistics
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from tablic.testing import tuning
from tablic.testing.comparison import margin
from tablic.testing.sprt import Sprt, Verdict
from tablic.testing.spsa import Range, Spsa

TELLING = (
    "from tablic import run\nrun(lambda view: print(sorted(view.parameters.items())) or view.options[0])\n"
)
# It lays a card down for nothing the more often, the further `care` is from 8.
CARELESS = """import random
from tablic import best_move, run
def play(view):
    slips = random.random() < abs(view.parameters["care"] - 8) / 8
    return view.options[-1] if slips else best_move(view.rules, view.hand, view.table)
run(play)
"""
TUNE = ("tune", "bot.py", "--param=care=0:10", "--to=1", "--rules=classic", "--jobs=1", "--seed=s", "--json")


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


def test_parameters_come_from_bot_toml_and_for_the_first_bot_from_the_command_line(tablic):
    Path("mine").mkdir()
    Path("mine/bot.py").write_text(TELLING)
    Path("mine/bot.toml").write_text("[parameters]\nrisk = 0.5\ndepth = 2\n")
    Path("plain.py").write_text(TELLING)
    options = ("--to=1", "--deals=1", "--logs", "--sandbox", "--param", "risk=-1e-3")
    said = tablic("match", "mine", "mine", "plain.py", *options).output
    for bot, told in (("mine #1", "('risk', -0.001)"), ("mine #2", "('risk', 0.5)")):
        assert said.count(f"{bot}\n[('depth', 2), {told}]") == 6
    assert said.count("plain\n[]") == 6


@pytest.mark.parametrize("line", ['a = "1"', "a = true", "a = nan", "a = [1]", "a.b = 1", 'entry = "bot.py"'])
def test_a_parameter_that_is_no_number_is_refused_by_name(tablic, line):
    Path("bot.py").write_text(TELLING)
    Path("bot.toml").write_text(f"[parameters]\n{line}\n")
    assert "' is not a number" in tablic("check", ".").output


@pytest.mark.parametrize(
    ("command", "given", "words"),
    [
        ("match", "risk", "write NAME=VALUE"),
        ("match", "risk=0,5", "risk needs a number such as"),
        ("match", "risk=inf", "risk needs a number such as"),
        ("tune", "risk=2:1", "from a lower number to a higher"),
        ("tune", "risk=0:1:2", "fit in its range"),
        ("tune", "risk=1", "at least one range"),
    ],
)
def test_a_wrong_param_is_explained(tablic, command, given, words):
    result = tablic(command, *["greedy"] * (2 if command == "match" else 1), "--param", given)
    assert (result.exit_code, words in result.output) == (2, True)


@pytest.mark.parametrize("best", [0.0, 0.12, 0.4, 0.85])
def test_the_search_finds_a_peak_in_noise_that_is_larger_than_its_height(best):
    random, ranges = Random(1), {"x": Range(0, 1), "n": Range(1, 5, 1), "fixed": Range(7, 7)}
    search = Spsa(ranges, {"x": 0.5, "n": 3, "fixed": 7}, 600, "seed", 8)
    for step in range(600):
        up, down = (-abs(each["x"] - best) - abs(each["n"] - 4) / 4 for each in search.points(step))
        search.learn(up - down + random.gauss(0, 1))
    assert search.best() == {"x": pytest.approx(best, abs=1 / 12), "n": 4, "fixed": 7}


@pytest.mark.slow
def test_tuning_improves_a_bot_and_an_interrupted_run_ends_as_a_whole_one_does(tablic, monkeypatch):
    Path("bot.py").write_text(CARELESS)
    whole = json.loads(tablic(*TUNE, "--games=80").stdout)
    assert whole["parameters"]["care"] == pytest.approx(8, abs=1.5)
    assert (whole["start"], whole["games"], whole["confirmation"]["games"]) == ({"care": 5}, 80, 16)
    assert whole["confirmation"]["points"] > 0

    play, played = tuning.Duel.play, []

    def interrupted_once(duel, trial):
        played.append(trial)
        if len(played) == 42:
            raise KeyboardInterrupt
        return play(duel, trial)

    monkeypatch.setattr(tuning.Duel, "play", interrupted_once)
    stopped = tablic(*TUNE, "--games=80")
    assert (stopped.exit_code, "Stopped at 40 of 80 games" in stopped.stderr) == (130, True)
    assert json.loads(tablic(*TUNE, "--games=80").stdout) == whole
    assert (len(played), list(Path("state").rglob("*.json"))) == (82, [])


def test_tuning_says_when_the_bot_ignores_its_parameters_or_only_faults(tablic):
    options = ("--param=x=0:1", "--to=1", "--games=20")
    assert "No value changed" in tablic("tune", "greedy", "--against=random", "--jobs=2", *options).output
    Path("bot.py").write_text(CARELESS)
    failed = tablic("tune", "bot.py", "--jobs=1", *options)
    assert (failed.exit_code, "KeyError: 'care'" in failed.stderr) == (1, True)


def test_a_test_by_points_compares_values_of_one_bot(tablic):
    Path("bot.py").write_text(CARELESS)
    options = ("--by=points", "--elo1=200", "--to=1", "--jobs=1", "--seed=s", "--json", "--param=care=0")
    found = json.loads(tablic("test", "bot.py", "greedy", "--rules=classic", *options).stdout)
    assert (found["verdict"], found["by"], found["faults"]) == ("failed", "points", [0, 0])
    assert found["margin"] < -10


def test_a_fault_counts_as_the_widest_loss():
    game = {"scores": [20, 3, 1], "seats": [0, 1, 2], "fault": None}
    assert [margin(game | {"fault": fault}, 21) for fault in (None, {"seat": 0}, {"seat": 2})] == [
        18,
        -21,
        10.5,
    ]


@pytest.mark.parametrize(("elo", "wrong"), [(0, Verdict.PASSED), (40, Verdict.FAILED)])
def test_a_test_by_points_errs_about_as_often_as_asked(elo, wrong):
    random, sprt = Random(elo), Sprt(0, 40, 0.1, 0.1)
    mean, verdicts = 10 * statistics.NormalDist().inv_cdf(1 / (1 + 10 ** (-elo / 400))), Counter()
    for _ in range(200):
        deals = Counter()
        while (verdict := sprt.weigh_margins(deals, 10).verdict) == Verdict.UNDECIDED:
            deals.update(round(random.gauss(mean, 6)) for _ in range(3))
        verdicts[verdict] += 1
    assert 5 <= verdicts[wrong] <= 30
