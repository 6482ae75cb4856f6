"""Follows docs/authors/workbench.md against a running site, command by command."""

import json
import re
import stat
import subprocess
import sys
from pathlib import Path

from tests.end_to_end.running import wait_for
from tests.reference import ROOT

PAGE = (ROOT / "docs/authors/workbench.md").read_text(encoding="utf-8")
_FIGURES = r"[-+]?\d+(?:[,.]\d+)*"


def test_a_new_user_goes_from_new_through_test_to_a_rating(quiet_site, tmp_path):
    site = quiet_site().up()
    header = site.token("ana")
    home = tmp_path / "ana"
    home.mkdir()
    environment = {
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        "HOME": str(home),
        "LANG": "C.UTF-8",
    }

    def run(command, status=0):
        typed = header["Authorization"].split()[1] if "login" in command else ""
        done = subprocess.run(
            command,
            shell=True,
            cwd=home,
            env=environment,
            input=typed,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, f"{command}\n{done.stdout}{done.stderr}"
        return done.stdout + done.stderr * bool(status)

    outputs = []
    for kind, block in re.findall(
        r"```(\w+)\n(.*?)```", PAGE.replace("http://127.0.0.1:8000", site.url), re.DOTALL
    ):
        if kind == "sh":
            outputs += map(run, block.splitlines())
        elif kind == "python":
            source, count = re.subn(r"(?m)^ *return max\(.*\n", block, (home / "mine.py").read_text())
            assert count == 1
            (home / "mine.py").write_text(source)
        elif "seed first" in block:
            assert outputs[-1] == block
        else:
            shown, printed = (re.sub(rf"{_FIGURES}|, provisional", "", text) for text in (block, outputs[-1]))
            assert printed == shown

    assert site.row("mine")["owner"] == "ana"
    assert re.search(r"mine +basic +1 .*\n(.*\n)+.*greedy +house +1500", outputs[-2])
    assert stat.S_IMODE((home / ".config/tablic/logins.json").stat().st_mode) == 0o600
    assert "The record holds" in run("tablic verify matches/*.json")

    # Beyond the page: a rejected version, a folder, the site's own test, logs, games, and a revoked token.
    (home / "broken.py").write_text("import nothing_like_it")
    rejection = run("tablic submit broken.py --name mine", 1)
    assert "mine v2 was rejected. v1 plays on." in rejection
    assert "No module named 'nothing_like_it'" in rejection
    run("mkdir two && cp old.py two/starter.py")
    (home / "two/bot.py").write_text("import starter, tablic\nprint('šećer')\ntablic.run(starter.play)")
    assert "Uploaded mine v3" in run("tablic submit two --name mine")
    assert "This program is already mine v1" in run("tablic submit mine.py")

    bot = site.row("mine")["bot"]
    versions = {"new": {"bot": bot, "version": 1}, "old": {"bot": bot, "version": 3}, "max_games": 4}
    test = site.http.post("/api/v1/tests/", json=versions, headers=header).json()["id"]
    assert (
        wait_for("the test", lambda: site.api(f"tests/{test}/", headers=header)["outcome"]) == "out_of_games"
    )

    match = next(m for m in site.finished_matches(bot) if m["versions"][m["bots"].index(bot)] == 3)
    run(f"tablic fetch {match['id']} --into logs")
    [log] = (home / "logs").glob("*.log")
    assert "šećer" in log.read_text()
    count = int(run("tablic fetch --games").split()[1].replace(",", ""))
    games = [json.loads(line) for line in (home / "matches/basic-games.jsonl").read_text().splitlines()]
    assert len(games) == count
    assert sum(game["match"] == match["id"] for game in games) == 8

    site.http.delete(
        f"/api/v1/tokens/{site.api('tokens/', headers=header)['results'][0]['id']}/", headers=header
    )
    [line] = run("tablic status", 1).splitlines()
    assert "it is wrong or was revoked" in line
