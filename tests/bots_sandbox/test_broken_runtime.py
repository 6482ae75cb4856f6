"""A runtime that breaks after bots were accepted is the machine's fault."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from bots_sandbox import SandboxError, build, diagnosis, language_problem
from tablic.house import house_program
from tablic.referee import Bot, Match, Rejected, Terms, check
from tests.bots_sandbox.bots import java
from tests.bots_sandbox.helpers import linux_only, needs, program

pytestmark = linux_only


@pytest.fixture
def copied_jdk(monkeypatch):
    needs("java")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        home, copy = Path(shutil.which("javac")).resolve().parent.parent, Path(folder, "jdk")
        if subprocess.run(["cp", "-al", home, copy], capture_output=True, check=False).returncode:
            subprocess.run(["cp", "-aT", "--remove-destination", home, copy], check=True)
        monkeypatch.setenv("PATH", str(copy / "bin"), prepend=":")
        yield copy


def against_greedy(bot, deals=1):
    return Match([Bot("mine", bot), Bot("greedy", house_program("greedy"))], Terms(), "seed", deals, True)


@pytest.mark.slow
def test_a_jdk_that_loses_a_library_costs_no_bot_a_game_or_its_check(copied_jdk):
    source = program(java(), "java")
    match = against_greedy(build(source))
    assert language_problem("java") is None
    assert next(match.play()).fault is None
    (copied_jdk / "lib/server/libjvm.so").unlink()
    with pytest.raises(SandboxError, match=r"Java no longer works on this machine.*libjvm"):
        next(match.play())
    with pytest.raises(SandboxError, match=r"Java no longer works on this machine"):
        check(source, Terms(), sandboxed=True)


def test_source_that_does_not_compile_is_still_rejected():
    with pytest.raises(Rejected, match="did not compile"):
        check(program("int main(void) { return missing; }", "c"), Terms(), sandboxed=True)


def test_a_bot_that_always_crashes_loses_every_game_for_one_self_test(monkeypatch):
    samples, start = [], diagnosis.start
    monkeypatch.setattr(
        diagnosis, "start", lambda *given, **named: samples.append(1) or start(*given, **named)
    )
    match = against_greedy(program("raise ValueError('in every game')"), deals=3)
    assert [report.fault.kind for report in match.play()] == ["crash"] * 6
    assert len(samples) == 1
