import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tablic.cli.git import commit_of
from tablic.cli.shared import read_bot
from tests.bots import FIRST_OPTION, scripted

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def git(*arguments):
    settings = ("-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false")
    return subprocess.run(["git", *settings, *arguments], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def repository(tablic):
    Path("šah").mkdir()
    for path, source in {"bot.py": "# top\n", "šah/bot.py": "# inner\n"}.items():
        Path(path).write_text(source + FIRST_OPTION)
    Path("šah/helper.py").write_text("x = 1\n")
    git("init")
    git("add", ".")
    git("commit", "-m", "Count the tens")


def test_a_revision_is_read_from_the_current_folder_and_then_from_the_top(repository, monkeypatch):
    folder = read_bot("šah", sandboxed=False).program
    Path("šah/bot.py").write_text("changed")
    assert read_bot("git:HEAD:šah/", sandboxed=False) == ("šah@HEAD", folder)
    assert read_bot("git:HEAD:bot.py", sandboxed=False).program.files["bot.py"].startswith(b"# top")
    monkeypatch.chdir("šah")
    assert read_bot("git:HEAD:.", sandboxed=False).program == folder
    for path, start in {"bot.py": b"# inner", "šah/bot.py": b"# inner", "../bot.py": b"# top"}.items():
        assert read_bot(f"git:HEAD:{path}", sandboxed=False).program.files["bot.py"].startswith(start)


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        ("git:bot.py", "write git:REVISION:PATH"),
        ("git:HEAD~1:bot.py", "has no commit HEAD~1"),
        ("git:--output=x:bot.py", "has no commit --output=x"),
        ("git:HEAD:../bot.py", "HEAD has no file or folder ../bot.py"),
    ],
)
def test_a_wrong_revision_is_explained(repository, tablic, bot, words):
    assert words in tablic("match", bot, "greedy").output


def test_the_note_says_when_the_tree_is_dirty(repository):
    note = f"{git('rev-parse', '--short', 'HEAD').strip()} Count the tens"
    for unimportant in ("notes.txt", "šah/.tablic.json"):
        Path(unimportant).write_text("")
    assert commit_of(Path("bot.py")).note == commit_of(Path("šah")).note == note
    Path("šah/new.py").write_text("")
    assert [commit_of(Path(path)).is_dirty for path in ("bot.py", "šah", "šah/new.py")] == [False, True, True]
    Path("šah/helper.py").write_text("x = 2\n")
    assert commit_of(Path("bot.py")).note == note.replace(" ", " (dirty) ", 1)


def test_a_tournament_takes_one_bot_with_different_parameters(tablic):
    Path("mine.py").write_text(scripted("assert request['parameters'] != {'a': 2, 'b': 0.5}", on="start"))
    tablic("tournament", "mine.py@a=1", "mine.py@a=2,b=0.5", "--to=1", "--deals=1", "--jobs=1", "--records=r")
    record = json.loads(next(Path("r").iterdir()).read_text())
    faulty = [record["bots"][game["seats"][game["fault"]["seat"]]] for game in record["games"]]
    assert (sorted(record["bots"]), faulty) == (["mine@a=1", "mine@a=2,b=0.5"], ["mine@a=2,b=0.5"] * 2)
    assert "a needs a number" in tablic("tournament", "mine.py@a=x", "greedy").output
