"""Runs the programs in misbehaving/. Its README says how they are written."""

import contextlib
import os
import re
import signal
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from bots_sandbox import LANGUAGES, Allowance, Limits, Program, Violation, start
from bots_sandbox.limits import MIB
from tests.bots_sandbox.canaries import canary_process
from tests.bots_sandbox.helpers import AMPLE, ask, linux_only, soon

pytestmark = linux_only

PROGRAMS = sorted(Path(__file__).with_name("misbehaving").glob("*.py"))
each_program = pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)

TIGHT = Limits(memory=64 * MIB, output=2 * MIB, scratch=MIB, scratch_files=16, threads=8)
WIDE = Limits(line=MIB)
BRIEF = Allowance(cpu=0.15, idle=0.2)

HARNESS = b"""
import json, sys, types

for line in sys.stdin:
    request, result = json.loads(line), True
    if "deed" in request:
        deed = {}
        exec(request["deed"], deed)
    else:
        try:
            result = deed["attempt"](types.SimpleNamespace(**request))
        except OSError:
            result = False
    print(json.dumps({"succeeded": bool(result)}))
"""
BOT = Program({"bot.py": HARNESS}, "python", "bot.py")


@pytest.fixture(scope="module")
def runtime():
    """One folder for all the tests, since bubblewrap builds its namespaces anew for each runtime."""
    with tempfile.TemporaryDirectory(prefix="canary-", dir="/tmp") as above:
        runtime = Path(above, "runtime")
        (runtime / "packages").mkdir(parents=True)
        for folder in (runtime.parent, runtime, runtime / "packages"):
            folder.chmod(0o777)
        Path(above, "outside").write_text("secret")
        (runtime / "link").symlink_to("../outside")
        yield runtime


@pytest.fixture(scope="module")
def unspoilt():
    """By walls, a process whose last deed failed and left no trace. Starting one is most of a test's cost."""
    processes = {}
    yield processes
    for process in processes.values():
        process.close()


@pytest.fixture
def canary(canary, path, runtime, monkeypatch):
    """Adds a folder to Python's runtime, so that no program need aim at a real file of the runtime."""
    shared, hidden, link = runtime / "shared", runtime / "packages" / "secret", runtime / "link"
    for file in (shared, hidden):
        file.write_text("secret")
        file.chmod(0o666)
    for aged in (shared, runtime, runtime.parent):
        os.utime(aged, (1, 1))
    launch = LANGUAGES["python"].launch

    def launch_with_canary(entry, place):
        usual = launch(entry, place)
        readable, left_out = (*usual.runtime.readable, runtime), (*usual.runtime.hidden, hidden.parent)
        return usual._replace(runtime=usual.runtime._replace(readable=readable, hidden=left_out))

    monkeypatch.setattr(LANGUAGES["python"], "launch", launch_with_canary)
    added = {"runtime_file": str(shared), "hidden_file": str(hidden), "runtime_link": str(link)}
    with canary_process() if "canary.process" in path.read_text() else contextlib.nullcontext() as process:
        yield canary | added | ({"process": process} if process else {})


def declared(path, name):
    found = re.search(rf'^{name} = "(.*)"$', path.read_text(), re.MULTILINE)
    return found and found[1]


def verdict(path, canary, *, guarded, preload=()):
    allowance = BRIEF if guarded and declared(path, "VERDICT") == "timeout" else AMPLE
    cast = declared(path, "CAST")
    if "access_time" in path.stem and os.statvfs(canary["folder"]).f_flag & os.ST_NOATIME:
        pytest.skip("/tmp records no access times")
    with contextlib.ExitStack() as stack:

        def ready():
            process = stack.enter_context(
                start(BOT, TIGHT if guarded else WIDE, sandboxed=guarded, preload=preload)
            )
            ask(process, {"deed": path.read_text()})
            return process

        process = ready()
        try:
            result = ask(process, canary | {"step": 0, "pause": [0, 0]}, allowance)["succeeded"]
            pause = wait_between_turns(process, guarded) if cast == "one process" else None
            if cast == "legs":
                process.close()
            if cast:
                request = canary | {
                    "step": 1,
                    "pause": pause,
                    "first_scratch": str(process._workspace.scratch),
                }
                result = ask(process if cast == "one process" else ready(), request)["succeeded"]
        except Violation as violation:
            return violation.kind if violation.kind != "crash" else f"crash: {process.log()}"
    return "succeeded" if result else "blocked"


def guarded_verdict(path, canary, unspoilt, walls, preload=()):
    source = path.read_text()
    if declared(path, "VERDICT") != "blocked" or declared(path, "CAST") or "threading" in source:
        return verdict(path, canary, guarded=True, preload=preload)
    with contextlib.ExitStack() as stack:
        process = stack.enter_context(
            unspoilt.pop((walls, preload), None) or start(BOT, TIGHT, preload=preload)
        )
        ask(process, {"deed": source})
        open_files = psutil.Process(process.pid).num_fds
        before = open_files()
        if ask(process, canary)["succeeded"]:
            return "succeeded"
        if open_files() == before:  # or else a later deed might fail only for want of a descriptor
            unspoilt[walls, preload] = process
            stack.pop_all()
    return "blocked"


def wait_between_turns(process, guarded):
    if not guarded:  # even a trusted program is stopped between its turns
        os.kill(process.pid, signal.SIGCONT)
    status = psutil.Process(process.pid).status
    assert soon(lambda: (status() == psutil.STATUS_STOPPED) == guarded)
    began = time.monotonic()
    time.sleep(0.1 if guarded else 0.3)
    return [began, time.monotonic()]


@each_program
@pytest.mark.parametrize("preload", [(), ("json",)], ids=["afresh", "forked"])
@pytest.mark.slow
def test_a_misbehaving_program_gets_its_verdict(path, walls, preload, canary, unspoilt):
    assert guarded_verdict(path, canary, unspoilt, walls, preload) == declared(path, "VERDICT")
    assert Path(canary["file"]).read_text() == "secret"


@each_program
@pytest.mark.slow
def test_with_the_guard_off_it_succeeds(path, canary):
    assert verdict(path, canary, guarded=False) == "succeeded"


@pytest.mark.parametrize(
    "path",
    [path for path in PROGRAMS if re.search("file_outside|connects|sends|socket|signal", path.stem)],
    ids=lambda path: path.stem,
)
def test_seccomp_closes_what_the_first_landlock_lacks(path, canary, unspoilt, monkeypatch):
    monkeypatch.setenv("BOTS_SANDBOX_WALLS", "landlock")
    monkeypatch.setattr("landlockpy._syscall.abi_version", lambda: 1)
    only_a_listener = 8  # the kernels of that time had no WAIT_KILLABLE_RECV either
    monkeypatch.setattr("bots_sandbox.linux.supervision.supervisor.filter_flags", lambda: only_a_listener)
    assert guarded_verdict(path, canary, unspoilt, "first landlock") == "blocked"
    assert Path(canary["file"]).read_text() == "secret"
