"""Which walls are chosen, and what the operator is told."""

import errno
import functools
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bots_sandbox import LANGUAGES, Limits, SandboxError, diagnose, language_problem, sandbox_problem, start
from bots_sandbox import walls as walls_module
from bots_sandbox.launch import Walls
from tests.bots_sandbox.helpers import ask, linux_only, program

pytestmark = [linux_only, pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")]


@pytest.fixture(autouse=True)
def nothing_proved_yet(monkeypatch):
    afresh = functools.cache(walls_module.wall_problem.__wrapped__)
    monkeypatch.setattr("bots_sandbox.walls.wall_problem", afresh)
    monkeypatch.setattr("bots_sandbox.diagnosis.wall_problem", afresh)
    monkeypatch.delenv("BOTS_SANDBOX_WALLS", raising=False)


@pytest.fixture
def no_landlock(monkeypatch):
    def refuse():
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr("landlockpy._syscall.abi_version", refuse)


@pytest.fixture
def forbidden_bubblewrap(monkeypatch, tmp_path):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: No permissions to make a namespace' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")


def test_both_walls_are_used_where_both_work():
    assert walls_module.chosen_walls() == Walls.BOTH


def test_landlock_is_used_alone_where_bubblewrap_is_forbidden(forbidden_bubblewrap):
    assert walls_module.chosen_walls() == Walls.LANDLOCK


def test_bubblewrap_is_used_alone_where_there_is_no_landlock(no_landlock):
    assert walls_module.chosen_walls() == Walls.BUBBLEWRAP


def test_a_wall_that_the_operator_demands_is_never_left_out(forbidden_bubblewrap, monkeypatch):
    monkeypatch.setenv("BOTS_SANDBOX_WALLS", " Both ")
    assert "No permissions to make a namespace" in sandbox_problem()


def test_with_neither_wall_nothing_starts(no_landlock, forbidden_bubblewrap):
    with pytest.raises(SandboxError, match=r"bubblewrap can't run.*no Landlock"):
        start(program("print('{}')"), Limits())
    assert [finding.name for finding in diagnose() if finding.works] == ["seccomp"]
    assert language_problem("python", sandboxed=False) is None


def test_without_seccomp_nothing_starts(monkeypatch):
    monkeypatch.setattr("bots_sandbox.linux.confine.seccomp_problem", lambda: "no seccomp")
    assert sandbox_problem() == "no seccomp"


def test_a_wall_that_lets_a_program_through_is_found_out(monkeypatch):
    monkeypatch.setenv("BOTS_SANDBOX_WALLS", "landlock")
    monkeypatch.setattr(
        "bots_sandbox.linux.spawn._add_walls", lambda confinement, *others: (confinement, None)
    )
    monkeypatch.setattr("tempfile.tempdir", "/tmp")
    holes = "see a file outside and read a file outside and write to a file outside"
    assert sandbox_problem() == f"a sandboxed program could {holes}"


def test_where_the_one_listener_is_taken_as_on_wsl2_the_cause_and_the_cure_are_named():
    script = """
import seccompy
from bots_sandbox import diagnosis, sandbox_problem
from bots_sandbox.linux.entering import load_filter
load_filter(seccompy.Filter(default=seccompy.Action.ALLOW).program, int(seccompy.FilterFlag.NEW_LISTENER))
print(sandbox_problem(), diagnosis.wall_problem(diagnosis.Walls.LANDLOCK), sep="; ")
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.startswith("None; ")
    assert "WSL2 does with mirrored networking" in output
    assert "Install bubblewrap" in output


def test_a_mistyped_setting_is_refused(monkeypatch):
    monkeypatch.setenv("BOTS_SANDBOX_WALLS", "none")
    assert "must be one of auto, both, landlock, bubblewrap" in sandbox_problem()


def test_the_diagnosis_has_a_row_for_each_layer_and_language(monkeypatch):
    quick = {name: LANGUAGES[name] for name in ("python", "executable")}
    monkeypatch.setattr("bots_sandbox.diagnosis.LANGUAGES", quick)
    findings = {finding.name: finding for finding in diagnose()}
    titles = [language.title for language in quick.values()]
    assert list(findings) == ["Sandbox", "seccomp", "Landlock", "bubblewrap", *titles]
    assert "Landlock and bubblewrap" in findings["Sandbox"].detail
    assert all(findings[name].works for name in ("seccomp", "Landlock", "bubblewrap", "Python"))


def test_on_another_system_programs_run_without_anything_of_linux(monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # a site clears /tmp of workspaces without a lock
    script = """
import subprocess, sys, sysconfig
sysconfig.get_path("stdlib")
sys.platform = "darwin"
sys.modules.update(dict.fromkeys(["landlockpy", "seccompy", "resource", "termios", "bots_sandbox.linux"]))
import bots_sandbox, bots_sandbox.uploads
print(bots_sandbox.sandbox_problem(), bots_sandbox.language_problem("python", sandboxed=False), sep="; ")
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output == "the sandbox needs Linux; None\n"


def test_a_runtime_that_is_upgraded_is_seen_at_the_next_start(canary, monkeypatch):
    file, launch = Path(canary["file"]), LANGUAGES["python"].launch

    def launch_with_canary(entry, place):
        usual = launch(entry, place)
        return usual._replace(runtime=usual.runtime._replace(readable=(*usual.runtime.readable, file)))

    monkeypatch.setattr(LANGUAGES["python"], "launch", launch_with_canary)
    for version in (1, 2):
        newer = file.with_name("newer")
        newer.write_text(f'{{"version": {version}}}')
        newer.chmod(0o644)
        newer.replace(file)
        with start(program(f"print(open({str(file)!r}).read())"), Limits()) as process:
            assert ask(process) == {"version": version}


def test_the_example_in_the_manual_works():
    manual = Path(__file__).parents[2] / "docs/operators/sandbox.md"
    example = manual.read_text(encoding="utf-8").partition("```python\n")[2].partition("```")[0]
    names = {}
    exec(example, names)
    assert names["answer"] == {"hello": 1}
