"""Follows the site's own copy of the tutorial in an empty venv. It needs a package index."""

import os
import re
import subprocess
import sys
from html import unescape

import pytest


@pytest.mark.slow
def test_a_new_user_installs_the_kit_from_the_site_and_follows_the_tutorial(quiet_site, tmp_path):
    site = quiet_site().up()
    token = site.token("ana")["Authorization"].split()[1]
    home = tmp_path / "ana"
    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")} | {
        "PATH": f"{home}/venv/bin:/usr/bin:/bin",
        "XDG_CONFIG_HOME": str(home),
        "PIP_NO_COMPILE": "0",  # as for all its negative options, pip reads 0 as "don't compile"
        "PIP_ONLY_BINARY": ":all:",
    }

    def run(command):
        options = {"cwd": home, "env": environment, "input": token, "timeout": 400}
        done = subprocess.run(command, shell=True, capture_output=True, text=True, check=False, **options)
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        return done.stdout

    page, outputs = site.http.get("/learn/first-bot/").text, []
    for kind, block in re.findall(r'<code class="language-(\w+)">(.*?)</code>', page, re.DOTALL):
        if kind == "python":
            (home / "bot.py").write_text(unescape(block))
            continue
        for command in unescape(block).splitlines():
            # The page's long runs are cut short; tests/test_docs.py holds the bots to their strength.
            undecided = " --to 1 --max-games 4; test $? = 3" if command.startswith("tablic test") else ""
            outputs.append(run(command.replace("--deals 200", "--deals 2") + undecided))

    assert not re.search("(?i)django|celery|psycopg|scipy|tablic.arena", run("pip list"))
    assert any("It passed the check." in output for output in outputs)
    assert site.row("bot")["owner"] == "ana"
    assert run("tablic --version").split()[-1] == site.run("--version").stdout.strip()
    assert "basic rules, to 1," in run(
        "tablic match bot.py careful --league basic --sandbox --deals 1 --record m.json"
    )
    (home / "basic.toml").write_bytes(site.http.get("/leagues/basic/rules/toml/").content)
    run("tablic check greedy --rules basic.toml && tablic show m.json --html m.html")
    run("tablic tournament greedy expert --deals 1 --to 1 --move-ms 5")
