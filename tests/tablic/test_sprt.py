import json
import math
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.sprt import simulate
from tablic import Seating
from tablic.referee import Bot, Terms
from tablic.testing.comparison import ComparisonMatch, Score
from tablic.testing.sprt import Sprt, Verdict, expected_share

QUICK = ("--to=1", "--seed=1", "--jobs=1", "--elo1=200")


@pytest.mark.parametrize("sprt", [Sprt(0, 50), Sprt(-30, 30, alpha=0.02, beta=0.15)])
@pytest.mark.slow
def test_the_error_rates_are_within_sampling_error_of_those_asked_for(sprt):
    runs = 2000
    false_passes = simulate(sprt, sprt.elo0, 0.6, runs, "elo0")[0]
    false_failures = 1 - simulate(sprt, sprt.elo1, 0.6, runs, "elo1")[0]
    for asked, found in ((sprt.alpha, false_passes), (sprt.beta, false_failures)):
        assert found == pytest.approx(asked, abs=2.58 * math.sqrt(asked * (1 - asked) / runs))


def test_without_level_deals_the_ratio_is_that_of_a_coin():
    chance = expected_share(20)
    exact = 60 * math.log(chance / 0.5) + 45 * math.log((1 - chance) / 0.5)
    assert Sprt().weigh({1.0: 60, 0.0: 45}).llr == pytest.approx(exact, abs=1e-5)


def test_deals_that_all_end_alike_decide_but_not_at_once():
    assert Sprt().weigh({}).verdict == Sprt().weigh({1.0: 5}).verdict == Verdict.UNDECIDED
    assert Sprt().weigh({0.5: 49}).verdict == Verdict.UNDECIDED
    assert Sprt().weigh({0.5: 50}).verdict == Sprt().weigh({0.0: 50}).verdict == Verdict.FAILED
    assert Sprt().weigh({1.0: 53}).verdict == Verdict.PASSED


def test_level_deals_make_the_same_lead_more_telling():
    assert Sprt().weigh({1.0: 30, 0.5: 160, 0.0: 10}).llr > 2 * Sprt().weigh({1.0: 110, 0.0: 90}).llr


@pytest.mark.parametrize(
    ("seating", "seats"),
    [
        (Seating(2), [(0, 1), (1, 0)]),
        (Seating(3), [(0, 1, 2), (2, 0, 1), (1, 2, 0)]),
        (Seating(4, teams=True), [(0, 1, 0, 1), (1, 0, 1, 0)]),
    ],
)
def test_the_new_bot_holds_each_sides_cards_once_a_deal(seating, seats):
    plan = ComparisonMatch.of(Bot("a", None), Bot("b", None), Terms(seating=seating), "", 2, sandboxed=False)
    assert list(plan.legs()) == [(deal, leg) for deal in (0, 1) for leg in seats]
    assert plan.games == 2 * len(seats)


def test_a_deals_legs_are_one_observation():
    score = Score()
    for first, second in [([1, 2], [1, 2])] * 3 + [([1, 2], [2, 1])]:
        legs = ((first, [0, 1]), (second, [1, 0]))
        score.add_deal([{"places": places, "seats": seats, "fault": None} for places, seats in legs])
    assert (score.deal_shares, score.games, score.share) == ({0.5: 3, 1.0: 1}, 8, 0.625)
    assert score.games_without_duplicates() == 20
    assert Score.from_json(json.loads(json.dumps(score.to_json()))) == score


@pytest.mark.slow
def test_a_stronger_bot_passes_the_same_way_on_any_number_of_cores(tablic):
    result = tablic("test", "greedy", "random", *QUICK)
    assert (result.exit_code, result.output.splitlines()[-1]) == (
        0,
        "Passed: greedy is stronger than random.",
    )
    assert tablic("test", "greedy", "random", *QUICK, "--jobs=2").output == result.output


@pytest.mark.slow
def test_an_unchanged_bot_fails(tablic):
    result = tablic("test", "greedy", "greedy", *QUICK)
    assert result.exit_code == 1
    assert "the very same moves" in result.output
    assert "Failed: greedy gains less than 200 Elo on greedy, if anything." in result.output


def test_a_bot_that_loses_every_game_is_called_weaker(tablic):
    output = tablic("test", "random", "greedy", "--elo1=300", "--seed=1", "--jobs=1").output
    assert "Failed: random is weaker than greedy." in output
    assert "Elo difference at most " in output


def test_the_cap_leaves_the_test_undecided(tablic):
    result = tablic("test", "greedy", "random", *QUICK, "--players=3", "--max-games=4", "--json")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["verdict"], found["games"], found["deals"]) == (3, "undecided", 3, 1)


@pytest.mark.slow
def test_a_fault_loses_and_is_explained_once(tablic):
    Path("broken.py").write_text("raise KeyError('oops')")
    result = tablic("test", "broken.py", "greedy", *QUICK)
    assert (result.exit_code, result.stderr.count("First fault of NEW")) == (1, 1)
    assert "KeyError: 'oops'" in result.stderr
    assert "Faults: broken.py 10, greedy 0." in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("greedy random --elo0=20", "--elo1 must be above elo0"),
        ("greedy random --elo1=nan", "--elo1 must be from"),
        ("greedy random --alpha=5", "--alpha is a chance"),
        ("greedy random --teams --players=3", "--teams needs 4 players"),
        ("greedy random --players=4 --max-games=3", "one deal, which is 4 games"),
        ("missing.py random", "neither a house bot"),
        ("empty.py random", "empty"),
    ],
)
def test_an_error_never_looks_like_a_failed_test(tablic, arguments, message):
    Path("empty.py").touch()
    result = tablic("test", *arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.slow
def test_ctrl_c_prints_the_result_so_far(tmp_path):
    (tmp_path / "broken.py").write_text("raise SystemExit")
    command = [sys.executable, "-m", "tablic", "test", "broken.py", "greedy", "--elo1=0.1", "--json"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        assert b"First fault" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        output = process.communicate()[0]
    assert (process.returncode, json.loads(output)["verdict"]) == (130, "undecided")
