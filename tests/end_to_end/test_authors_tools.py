"""A notebook, the debugger and the CI recipes, with the kit that a running site hands out."""

import json
import re
import subprocess
import sysconfig
import venv

import yaml
from playwright.sync_api import expect

from tests.end_to_end.browsing import fits_the_screen
from tests.end_to_end.running import wait_for
from tests.reference import ROOT

RECIPES = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/authors/git.md").read_text("utf-8"), re.DOTALL)
EXECUTE = """\
import nbclient, nbformat
notebook = nbformat.read("mine.ipynb", 4)
nbclient.execute(notebook, timeout=300)
nbformat.write(notebook, "../executed.ipynb")
"""


class Author:
    """Has an environment with the kit's libraries, but without this checkout."""

    def __init__(self, site, home):
        self.header, self.folder = site.token("ana"), home / "work"
        self.folder.mkdir(parents=True)
        venv.create(home / "venv", symlinks=True)
        libraries = sysconfig.get_path("purelib")
        next(home.glob("venv/lib/*/site-packages")).joinpath("libraries.pth").write_text(libraries)
        self.environment = {
            "PATH": f"{home}/venv/bin:/usr/bin:/bin",
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "PIP_NO_INDEX": "1",
            "TABLIC_SITE": site.url,
        }

    def run(self, command, typed="", **variables):
        done = subprocess.run(
            command,
            shell=True,
            cwd=self.folder,
            env=self.environment | variables,
            input=typed,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        return done.stdout


def test_a_notebook_is_rated_a_lost_move_is_stopped_on_and_ci_submits(quiet_site, tmp_path, page):
    site = quiet_site().up()
    ana = Author(site, tmp_path / "ana")
    github, gitlab = map(yaml.safe_load, RECIPES)
    commands = [step["run"] for step in github["jobs"]["bot"]["steps"] if "run" in step]
    assert commands == gitlab["bot"]["script"]
    ana.run(commands[0])
    assert ana.run("python -c 'import tablic; print(tablic.__file__)'").startswith(str(tmp_path))
    ana.run(f"tablic login {site.url}", ana.header["Authorization"])

    ana.run("tablic new mine.ipynb")
    ana.run("python -", EXECUTE)
    executed = (tmp_path / "ana/executed.ipynb").read_text()
    assert re.search(r"Rating \d+", executed), executed[-2000:]
    assert "<iframe" in executed
    bot = site.row("mine")["bot"]

    match, game, move = wait_for("a lost game", lambda: a_lost_game(site, bot))
    site.shell("u = User.objects.get(username='ana'); u.set_password('tablic-2-tref'); u.save()")
    page.goto(f"{site.url}/accounts/login/")
    page.fill("[name=login]", "ana")
    page.fill("[name=password]", "tablic-2-tref")
    page.press("[name=password]", "Enter")
    page.wait_for_url(lambda url: "login" not in url)
    page.goto(f"{site.url}/matches/{match}/replay/#game={game + 1}&round=1&move={move + 1}")
    expect(page.locator(".felt .worth.best").first).to_be_visible()
    expect(page.locator(".reasoning")).to_contain_text("(played)")
    command = page.locator(".insight .command").last.inner_text()
    assert fits_the_screen(page)

    view = ana.run(f"python -c 'from tablic import lab; print(lab.view_at({match}, {game}, 0, {move}))'")
    stopped = ana.run(command, "p view\nquit\n")
    assert re.search(r"\(\d+\)play\(\)", stopped)
    assert view in stopped
    (ana.folder / "mine.ipynb").unlink()  # the version that played is fetched instead
    assert "no sandbox? [y/N]: Aborted" in ana.run(f"! {command} 2>&1", "n\n")
    assert view in ana.run(f"{command} --yes", "p view\nquit\n")

    token = site.http.post("/api/v1/tokens/", json={"bot": bot}, headers=ana.header).json()["token"]
    ana.run("tablic logout && tablic new bot.py && git init -q")
    commit = "git add bot.py && git -c user.name=a -c user.email=a@example.org commit -qm"
    ana.run(f"{commit} Start && echo '# Tidied.' >> bot.py && {commit} 'Tidy the bot'")
    for command in commands[1:]:
        ana.run(command, TABLIC_TOKEN=token)
    note = site.api(f"bots/{bot}/", headers=ana.header)["versions"][1]["note"]
    assert note == ana.run("git log -1 --format='%h Tidy the bot'").strip()
    again = json.loads(ana.run("tablic submit git:HEAD:bot.py --json --note Other", TABLIC_TOKEN=token))
    assert [again[key] for key in ("version", "is_new", "status", "note")] == [2, False, "ready", note]


def a_lost_game(site, bot):
    """Returns the match, the game, and a move of the bot in its first round that was not challenged."""
    for match in site.finished_matches(bot):
        for index, game in enumerate(site.api(f"matches/{match['id']}/record/")["games"]):
            seat = game["seats"].index(match["bots"].index(bot))
            if game["winner"] == 1 - seat and not game["fault"]:
                moves = game["rounds"][0]["moves"]
                return (
                    match["id"],
                    index,
                    next(at for at in range(20 + seat, 48, 2) if "challenged" not in moves[at]),
                )
    return None
