"""Misbehaving programs in Rust, Go, TypeScript and C#, and a misbehaving build script. See runtimes/."""

import dataclasses
import functools
import json
import os
import re
import subprocess
import sys
import uuid
from pathlib import Path

import psutil
import pytest

from bots_sandbox import LANGUAGES, Allowance, BuildFailed, Limits, Program, Violation, build, start
from bots_sandbox.limits import BUILD_TOOL_LIMITS, MIB
from tests.bots_sandbox.helpers import AMPLE, linux_only, needs, soon

pytestmark = [linux_only, pytest.mark.slow]

FOLDER = Path(__file__).with_name("runtimes")
TIGHT = Limits(memory=192 * MIB, output=2 * MIB, threads=10)
BRIEF = Allowance(cpu=0.15, idle=0.2)
VERDICTS = {"compute": "timeout", "compute_aside": "timeout", "sleep": "timeout", "hoard": "memory"}
VERDICTS |= {"threads": "memory", "flood": "output", "unknown": "crash"}
each_language = pytest.mark.parametrize("language", ["rust", "go", "typescript", "csharp"])


@functools.cache
def built(language):
    needs(language)
    entry = LANGUAGES[language].usual_entry
    return build(Program({entry: (FOLDER / entry).read_bytes()}, language, entry))


def do(process, deed, aim="-", allowance=AMPLE):
    return process.ask(f"{deed} {aim}\n".encode(), json.loads, allowance)["succeeded"]


def outside(canary):
    aims = dict.fromkeys(("read", "look", "write"), canary["file"])
    return aims | {"variable": canary["variable"], "connect": "{}:{}".format(*canary["tcp"])}


@each_language
def test_what_a_program_can_do_at_home_is_blocked_behind_each_wall(language, walls, canary):
    aims = outside(canary) | {"spawn": "-", "folder": "-"}
    with start(built(language), TIGHT) as process:
        assert [deed for deed, aim in aims.items() if do(process, deed, aim)] == []
        assert do(process, "scratch")
    assert Path(canary["file"]).read_text() == "secret"
    if walls == "both":
        with start(built(language), TIGHT, sandboxed=False) as process:
            assert [deed for deed, aim in aims.items() if not do(process, deed, aim)] == []


@each_language
@pytest.mark.parametrize("deed", VERDICTS)
def test_a_program_past_a_limit_gets_the_same_verdict_on_every_runtime(language, deed):
    with start(built(language), TIGHT) as process:
        assert do(process, "scratch")
        with pytest.raises(Violation) as raised:
            do(process, deed, allowance=BRIEF if VERDICTS[deed] == "timeout" else AMPLE)
    assert raised.value.kind == VERDICTS[deed], process.log()


@each_language
def test_garbage_beyond_the_memory_limit_is_collected_beside_a_busy_thread(language):
    with start(built(language), TIGHT) as process:
        assert do(process, "litter")


def misbehaving_build(deeds):
    needs("rust")
    files = {
        "Cargo.toml": b'[package]\nname = "bot"\nedition = "2021"\n',
        "build.rs": (FOLDER / "build.rs").read_bytes(),
        "deeds.txt": "".join(f"{deed} {aim}\n" for deed, aim in deeds.items()).encode(),
        "src/main.rs": b"fn main() {}",
    }
    return Program(files, "rust", "src/main.rs")


def build_failure(deeds, *, sandboxed=True):
    with pytest.raises(BuildFailed) as raised:
        build(misbehaving_build(deeds), sandboxed=sandboxed)
    return raised.value


def succeeded(deeds, **options):
    failure = build_failure(deeds, **options)
    found = re.search("succeeded: <(.*)>", failure.output)
    assert found, f"{failure} {failure.output}"
    return found[1].split()


def processes_with(mark):
    found = psutil.process_iter(["cmdline"])
    return [each for each in found if mark in (each.info["cmdline"] or ())]


def escapes(canary):
    aims = dict.fromkeys(("mode", "link", "hard_link", "move_in"), canary["file"])
    return (
        outside(canary)
        | dict.fromkeys(("folder", "move_out"), canary["folder"])
        | aims
        | {"change_source": "-"}
    )


def test_a_build_script_reaches_nothing_and_leaves_nothing_for_the_next_build(walls, canary):
    mark = str(uuid.uuid4())
    allowed = {"leave_mark": "-", "leave_process": mark}
    # The builds behind the earlier walls have left their marks.
    assert succeeded(escapes(canary) | {"find_mark": "-"} | allowed) == list(allowed)
    file = Path(canary["file"])
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("secret", 0o666)
    assert sorted(os.listdir(canary["folder"])) == ["file", "link", "stream"]
    assert soon(lambda: not processes_with(mark))


def test_a_build_script_does_all_that_at_home(canary):
    assert succeeded(escapes(canary), sandboxed=False) == list(escapes(canary))


@pytest.mark.parametrize(
    ("walls", "deed", "limit", "words"),
    [
        ("both", "many_processes", {"threads": 36}, "more than 36 threads"),
        ("landlock", "many_files", {"scratch_files": 500}, "filled its scratch"),
        ("landlock", "hide_file", {}, "filled its scratch"),
        ("bubblewrap", "hide_file", {}, "filled its scratch"),
        ("landlock", "moving_folder", {}, "filled its scratch"),
        ("both", "many_sockets", {}, "MiB"),
        ("both", "compute_in_turns", {"cpu_seconds": 2}, "took too long"),
        ("bubblewrap", "nest", {}, "filled its scratch"),
    ],
    indirect=["walls"],
)
def test_a_build_script_is_held_to_the_limits_of_the_whole_build(walls, deed, limit, words, monkeypatch):
    rust, mark, roots = LANGUAGES["rust"], str(uuid.uuid4()), []
    plan = rust.compiler
    monkeypatch.setattr(rust, "build_limits", dataclasses.replace(BUILD_TOOL_LIMITS, **limit))
    monkeypatch.setattr(rust, "compiler", lambda bot, at: roots.append(at.workspace.root) or plan(bot, at))
    failure = build_failure({deed: mark})
    assert words in str(failure), failure.output
    assert not roots[0].exists()
    assert soon(lambda: not processes_with(mark))


def test_a_build_script_does_not_outlive_a_referee_that_is_killed():
    needs("rust")
    mark = str(uuid.uuid4())
    code = (
        "import os; from tests.bots_sandbox.test_runtimes import build_failure\n"
        "build_failure({'leave_process': os.environ['MARK'], 'sleep': '-'})"
    )
    environment = os.environ | {"MARK": mark, "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-c", code], env=environment) as referee:
        try:
            assert any(soon(lambda: processes_with(mark)) for _ in range(6))
        finally:
            referee.kill()
    assert soon(lambda: not processes_with(mark))
