"""With the kit of a running site, a project that each language's own tool made is rated and debugged."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.bots_sandbox.helpers import needs
from tests.end_to_end.running import wait_for

# The tool's commands, the file that the starter goes in, and what the debugger is told and shows.
PROJECTS = {
    "rust": (["cargo init --vcs=none", "cargo build --offline"], "src/main.rs", "bt\n", "the_bot::play ("),
    "go": (["go mod init example.com/bot"], "main.go", "bt\n", "main.play ("),
    "typescript": (["npm init --yes", "tsc --init"], "index.ts", None, None),
    "csharp": (["dotnet new console --no-restore"], "Program.cs", "", "TABLIC_REQUESTS="),
}
_QUIET_DOTNET = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false"}


def run(command, folder, environment=None, **options):
    environment = os.environ | _QUIET_DOTNET | (environment or {})
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=400,
        check=False,
        **options,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def installed_kit(site, folder):
    """It borrows our libraries, but not our project."""
    run([sys.executable, "-m", "venv", "--without-pip", "kit"], folder)
    pip = [sys.executable, "-m", "pip", "--python", "kit/bin/python", "install", "--quiet", "--no-index"]
    run([*pip, "--no-deps", site.api("kit/")["url"]], folder)
    (packages,) = folder.glob("kit/lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return str(folder / "kit/bin/tablic")


def stop_in_node(command, folder, environment):
    """Node's debugger takes no command before the program has stopped."""
    shown = folder / ".shown"
    with (
        shown.open("w") as output,
        subprocess.Popen(
            command, cwd=folder, env=os.environ | environment, stdin=subprocess.PIPE, stdout=output
        ),
    ):
        wait_for("Node's debugger to stop", lambda: "if (stops) debugger" in shown.read_text(), 120)


@pytest.mark.slow
def test_a_new_project_in_each_language_is_rated_and_a_lost_game_is_debugged(quiet_site, tmp_path):
    for language in PROJECTS:
        needs(language)
    if missing := [tool for tool in ("gdb", "npm") if not shutil.which(tool)]:
        pytest.skip(f"{missing[0]} is not installed")
    site = quiet_site(environment={"ARENA_LANGUAGES": ",".join(["python", *PROJECTS])})
    site.rest_ladders(until_a_change=True).up()
    tablic, token = installed_kit(site, tmp_path), site.token("ana")
    login = {"TABLIC_SITE": site.url, "TABLIC_TOKEN": token["Authorization"].split()[1]}
    for language, (commands, entry, typed, shown) in PROJECTS.items():
        folder = tmp_path / f"{language}-bot"
        folder.mkdir()
        for command in commands:
            # conda-forge's tsc is a script that finds its package by CONDA_PREFIX.
            prefix = Path(shutil.which(command.split()[0])).resolve().parent.parent
            run(command.split(), folder, {"DOTNET_CLI_HOME": str(tmp_path), "CONDA_PREFIX": str(prefix)})
        (folder / entry).unlink(missing_ok=True)
        run([tablic, "new", entry], folder)
        submitted = json.loads(run([tablic, "submit", ".", "--json"], folder, login))
        assert (submitted["status"], bool(submitted["rating"])) == ("ready", True), submitted

        def lost_game(bot=submitted["bot"]):
            # The first is against greedy. Others make short moves, so decision 3 could be a challenge.
            for match in reversed(site.finished_matches(bot)):
                assert not any(match["faults"])
                for number, game in enumerate(site.api(f"matches/{match['id']}/record/")["games"], 1):
                    seat = game["seats"].index(match["bots"].index(bot))
                    if game["winner"] != seat:
                        return [str(match["id"]), f"--game={number}", f"--seat={seat}", "--decision=3"]
            return None

        debug = [tablic, "debug", *wait_for("a lost game", lost_game)]
        if typed is None:
            stop_in_node(debug, folder, login)
        else:
            assert shown in run(debug, folder, login, input=typed)
