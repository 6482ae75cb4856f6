import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.bots import FIRST_OPTION, scripted
from tests.saved_as import SAVED_AS

QUICK = ("--to=1", "--deals=1", "--record=match.json")


def record():
    found = json.loads(Path("match.json").read_text())
    for game in found["games"]:
        assert len(game.pop("usage")) == found["players"]
    return found


def test_the_starter_is_written_checked_and_played(tablic):
    assert "tablic match bot.py greedy" in tablic("new").output
    assert tablic("check", "bot.py").output.startswith(
        "bot passes the check (Python).\nThe bot starts from bot.py, as Python 3."
    )
    output = tablic("match", "bot.py", "random", "--sandbox", "--seed=1").output
    assert "8 games on 4 deals" in output
    assert output.splitlines()[2].split()[:2] == ["bot", "8"]
    assert "Elo difference, bot against random: at least +7 (95% bound; it won every game)" in output


def test_new_never_overwrites(tablic):
    Path("mine.py").write_text("my work")
    assert "exists already" in tablic("new", "mine.py").output
    assert Path("mine.py").read_text() == "my work"


@pytest.mark.slow
def test_the_same_seed_gives_the_same_record_whatever_the_jobs_and_the_sandbox(tablic):
    common = ("match", "random", "careful", "--seed=x", "--to=1", "--deals=3", "--record=match.json")
    tablic(*common, "--jobs=1")
    first = record()
    tablic(*common, "--jobs=3", "--sandbox")
    assert record() == first


@pytest.mark.parametrize(
    ("bots", "games", "players"),
    [("greedy random --teams", 2, 4), ("greedy random greedy", 6, 3), ("greedy random greedy random", 12, 4)],
)
@pytest.mark.slow
def test_every_seating_plays_and_verifies(tablic, bots, games, players):
    tablic("match", *bots.split(), *QUICK)
    assert (len(record()["games"]), record()["players"]) == (games, players)
    assert tablic("verify", "match.json").exit_code == 0


def test_a_bot_may_be_a_folder_or_an_archive_and_rules_a_file(tablic):
    Path("folder").mkdir()
    Path("folder/main.py").write_text("import helper")
    Path("folder/helper.py").write_text(FIRST_OPTION)
    with zipfile.ZipFile("packed.zip", "w") as archive:
        archive.writestr("inner/BOT.PY", FIRST_OPTION.encode("utf-16"))
    Path("club.toml").write_text("sweep = 7")
    tablic("match", "folder", "packed.zip", "--rules=club.toml", *QUICK)
    assert (record()["bots"], record()["rules"]["sweep"]) == (["folder", "packed"], 7)
    assert [game["fault"] for game in record()["games"]] == [None, None]


def test_a_match_with_faults_exits_0_and_shows_the_traceback(tablic):
    Path("[red]broken.py").write_text(scripted("1 / 0"))
    result = tablic("match", "[red]broken.py", "greedy", *QUICK)
    assert result.exit_code == 0
    assert "ZeroDivisionError" in result.output
    assert any(line.startswith("[red]broken") and "2 crash" in line for line in result.output.splitlines())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("greedy", "two to four bots"),
        ("greedy greedy greedy --teams", "two bots with --teams"),
        ("greedy nobody", "neither a house bot"),
        ("greedy greedy --rules modern", "Name basic, classic or a TOML file"),
        ("greedy greedy --to 0", "1<=x<=1001"),
        ("greedy greedy --record missing/match.json", "Can't write missing/match.json"),
    ],
)
def test_a_wrong_command_names_the_cause(tablic, arguments, words):
    result = tablic("match", *arguments.split())
    assert result.exit_code != 0
    assert words in result.output


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_moves_lists_each_position_on_a_line(tablic, save):
    output = tablic(
        "moves", typed=save('{"hand":["8h"],"table":["5♣","3S"]}\n\n{"hand":["10d"],"table":[]}\n')
    ).output
    assert list(map(json.loads, output.splitlines())) == [
        {
            "moves": [
                {"card": "8H", "take": ["3S", "5C"], "short": False},
                {"card": "8H", "take": [], "short": True},
            ]
        },
        {"moves": [{"card": "TD", "take": [], "short": False}]},
    ]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("{", "not JSON"),
        ("[]", 'needs a "hand"'),
        ('{"hand":["8H"],"table":["8h"]}', "8H is there twice"),
        ('{"hand":[8],"table":[]}', "not a card"),
    ],
)
def test_moves_names_the_line_that_is_wrong(tablic, line, words):
    result = tablic("moves", typed='{"hand":[],"table":[]}\n' + line)
    assert result.exit_code == 1
    assert "line 2: " in result.output
    assert words in result.output


def test_a_person_plays_a_whole_game(tablic):
    tries = "".join(f"{rank}{suit} *\n" for rank in ["a", *range(2, 11), *"jqk"] for suit in "cdhs")
    output = tablic("play", "greedy", "--to=1", "--seed=1", typed="hint\nzz\n9h 4s\n" + tries * 24).output
    for words in (
        "Perhaps KC takes QD",
        "'zz' is not a card",
        "add up to 9",
        "The round is over",
        "The game is",
    ):
        assert words in output
    assert output.count("you: ") == 24 + 1


def test_a_person_is_challenged_and_may_challenge(tablic):
    Path("pest.py").write_text(scripted('answer = request["options"][-1]', on="all"))
    output = tablic("play", "pest.py", "--seed=1", typed="kc\nkc *\n2d\n3d\ny\n").output
    assert "Challenged! Play KC again" in output
    assert "which is short.\nChallenge it?" in output


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


def test_the_kit_needs_only_the_standard_library_and_the_command_no_django():
    loaded = "print(*sorted({name.split('.')[0] for name in sys.modules} - sys.stdlib_module_names - before))"
    start = "import sys; before = set(sys.modules)"
    assert run_python(f"{start}; import tablic; {loaded}").split() == ["tablic"]
    assert "django" not in run_python(f"{start}; import tablic.cli; {loaded}")


def test_a_match_plays_where_there_is_no_linux(monkeypatch, tmp_path):
    """As on macOS or Windows: the platform has another name, and Linux's modules can't be imported."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # a site clears /tmp of workspaces without a lock
    output = run_python(
        "import sys, subprocess, multiprocessing, uuid, sysconfig\n"
        "sysconfig.get_paths(); sys.platform = 'darwin'\n"
        "for name in 'landlockpy seccompy resource fcntl bots_sandbox.linux'.split():\n"
        "    sys.modules[name] = None\n"
        "from tablic.cli import main; main(['match', 'greedy', 'random', '--deals=1', '--seed=1'])"
    )
    assert output.splitlines()[2].split()[:2] == ["greedy", "2"]
    assert output.splitlines()[3].split()[-1] == "0"
