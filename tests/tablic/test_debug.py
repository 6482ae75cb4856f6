"""`tablic debug` with real debuggers, and the rules files' two ways in: a file of requests, and values."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tablic import lab
from tablic.cli.shared import read_bot
from tablic.house import house_program
from tablic.referee import Bot, Match, Terms, build_bot
from tests.bots import FIRST_OPTION
from tests.bots_sandbox.helpers import needs

pytestmark = pytest.mark.slow
COUNTING = """\
from tablic import run
asked = 0
def play(view):
    global asked
    asked += 1
    breakpoint()
    return view.options[0]
run(play)
"""
EXPLAINING = {
    "bot.c": """#include "tablic.h"
static int asked;
static Move play(View *view) {
    asked++;
    for (int i = 0; i < view->options.count; i++) tablic_explain(view, view->options.at[i], 0.5 - i);
    tablic_explain(view, view->options.at[0], atof("nan"));
    return view->options.at[0];
}
int main(void) { return tablic_run(play, NULL); }
""",
    "bot.js": """const { run } = require("./tablic.cjs");
function play(view) {
  view.options.forEach((move, place) => view.explain(move, 0.5 - place));
  view.explain(view.options[0], NaN);
  return view.options[0];
}
run(play);
""",
    "Bot.java": """public class Bot {
    static Tablic.Move play(Tablic.View view) {
        int place = 0;
        for (Tablic.Move move : view.options) view.explain(move, 0.5 - place++);
        view.explain(view.options.get(0), Double.NaN);
        return view.options.get(0);
    }
    public static void main(String[] arguments) { Tablic.run(Bot::play); }
}
""",
}
LANGUAGES = {"bot.c": "c", "bot.js": "javascript", "Bot.java": "java"}


@pytest.fixture
def view(tablic):
    """Seat 0's fifth move of the game in match.json."""
    result = lab.match(*[lambda view: view.options[0]] * 2, rules="classic", to=1, deals=1, seed="debug")
    result.save("match.json")
    return lab.view_at(result.record, 0, 0, 8)


def debug(bot, typed="", *options):
    command = [sys.executable, "-m", "tablic", "debug", "match.json", bot, "--round=1", "--move=9", *options]
    done = subprocess.run(command, input=typed, capture_output=True, text=True, timeout=120, check=False)
    return done.stdout + done.stderr


def test_pdb_stops_in_the_function_with_the_state_built_up(view):
    Path("my bot.py").write_text(COUNTING)
    shown = debug("my bot.py", "p asked, view.hand, view.parameters\nquit\n", "--param=risk=2")
    assert f"{Path('my bot.py').resolve()}(5)play()" in shown
    assert f"(4, {view.hand}, {{'risk': 2}})" in shown
    assert "Traceback" not in shown
    assert '"card"' not in shown


def test_pdb_stops_a_bot_without_the_kit_and_one_that_crashes_earlier(view):
    Path("raw.py").write_text(FIRST_OPTION)
    assert str(list(view.hand)) in debug("raw.py", "p json.loads(line)['hand']\ncontinue\n")
    Path("crash.py").write_text(COUNTING.replace("breakpoint()", "assert asked < 3"))
    assert "('at', 3)" in debug("crash.py", "p 'at', asked\nquit\n")


def test_gdb_stops_in_a_c_bot(view):
    needs("c")
    if not shutil.which("gdb"):
        pytest.skip("gdb is not installed")
    Path("bot.c").write_text(EXPLAINING["bot.c"])
    shown = debug("bot.c", "print asked\nprint view->hand\n")
    assert "$1 = 4\n" in shown, shown
    assert f"$2 = {sum(1 << card.number for card in view.hand)}\n" in shown


@pytest.mark.parametrize("file", EXPLAINING)
def test_a_rules_file_gives_values_and_reads_its_requests_from_a_file(view, file):
    needs(LANGUAGES[file])
    Path(file).write_text(EXPLAINING[file])
    built = build_bot(read_bot(file, sandboxed=False).program, sandboxed=False)
    bots = [Bot("mine", built), Bot("greedy", house_program("greedy"))]
    report = next(Match(bots, Terms(target=1), "values", 1, sandboxed=False).play())
    moves = [move for each in report.game["rounds"] for move in each["moves"] if move["seat"] == 0]
    assert report.fault is None
    assert [each["values"][0] for each in report.values[0]] == [
        {"card": move["card"], "take": move["take"], "value": 0.5} for move in moves
    ]
    assert "[values ignored" in report.logs[0]

    name, _, path = debug(file, "", "--prepare").splitlines()[0].partition("=")
    Path("built").write_bytes(built.files[built.entry])
    Path("built").chmod(0o700)
    command = {"bot.c": ["./built"], "bot.js": ["node", ".tablic-debug/bot/bot.js"]}.get(
        file, ["java", "-cp", "built", "Bot"]
    )
    done = subprocess.run(
        command, env=os.environ | {name: path}, input=b"no JSON\n", capture_output=True, check=True
    )
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert (len(answers), answers[-1]["card"]) == (6, view.options[0].card)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("greedy --seat=0", "Name the decision with"),
        ("--seat=0 --decision=1", "Name the BOT"),
        ("greedy --game=3 --seat=0 --decision=1", "it holds 2 games"),
        ("greedy --seat=2 --decision=1", "its seats are 0 to 1"),
        ("greedy --seat=0 --decision=999", "decisions, not 999"),
        ("greedy --round=1 --move=49", "has no move 49"),
    ],
)
def test_a_decision_that_does_not_exist_is_explained(view, tablic, options, words):
    assert words in tablic("debug", "match.json", *options.split()).output
