"""A program that is forked from a template finds nothing in it, and lives and dies as any other."""

import os
import re
import secrets
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from bots_sandbox import Allowance, Limits, Program, SandboxError, Violation, start
from bots_sandbox.languages.python import pack_modules
from bots_sandbox.limits import MIB
from tests.bots_sandbox.helpers import (
    EVALUATE,
    ask,
    descriptors_and_children,
    linux_only,
    program,
    soon,
    value,
)

pytestmark = linux_only

# It is given each secret backwards, and never holds it the right way round.
SEARCH_OWN_MEMORY = """
    import ctypes, json, sys
    for line in sys.stdin:
        request = json.loads(line)
        memory = [ctypes.string_at(start, end - start)[::-1] for start, end in request["regions"]]
        found = [each for each in request["backwards"] if any(each.encode() in part for part in memory)]
        print(json.dumps({"found": [each[::-1] for each in found]}))
"""


def forked(source=EVALUATE, limits=None, **options):
    runnable = program(source) if isinstance(source, str) else source
    return start(runnable, limits or Limits(), **{"preload": ["json"]} | options)


def template_of(process):
    template = psutil.Process(process.pid).parent()
    assert template.pid != os.getpid(), "it was started afresh"
    return template


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_program_searches_its_memory_in_vain_for_the_referee_its_opponent_and_an_earlier_leg(walls, canary):
    own, referees, opponents, earlier = (f"{who}{secrets.token_hex(8)}" for who in "abcd")
    os.environ[canary["variable"]] = referees

    def holding(secret):
        source = program(f"{EVALUATE}    # {secret}").files["bot.py"]
        process = forked(Program({f"{secret}.py": source}, "python", f"{secret}.py"))
        assert value(process, repr(secret)) == secret
        return process

    with holding(earlier) as first:
        first_template, folders = template_of(first), [first._workspace.program.parent.name]
    with holding(opponents) as opponent, forked(f"{SEARCH_OWN_MEMORY}    # {own}") as process:
        assert template_of(opponent) == template_of(process) == first_template
        folders.append(opponent._workspace.program.parent.name)
        ask(process, {"regions": [], "backwards": []})
        maps = Path(f"/proc/{process.pid}/maps").read_text()
        regions = [[int(end, 16) for end in ends] for ends in re.findall(r"(?m)^(\w+)-(\w+) rw", maps)]
        backwards = [secret[::-1] for secret in (own, referees, opponents, earlier, *folders)]
        assert ask(process, {"regions": regions, "backwards": backwards}) == {"found": [own]}


def test_it_has_no_privileges_and_only_its_own_descriptors(walls):
    with forked() as opponent, forked() as process:
        assert value(process, "os.geteuid()") == (os.geteuid() or 65534)
        status = Path(f"/proc/{process.pid}/status").read_text()
        held, opponents = (
            {path.name: path.readlink() for path in Path(f"/proc/{each.pid}/fd").iterdir()}
            for each in (process, opponent)
        )
    assert "CapPrm:\t0000000000000000" in status
    assert "CapEff:\t0000000000000000" in status
    assert "NoNewPrivs:\t1" in status
    pipes = {held.pop(number) for number in "012"}
    assert len(pipes) == 3
    assert pipes.isdisjoint(opponents.values())
    # Under Landlock alone, it may reach a private runtime through descriptors of folders.
    assert all(walls == "landlock" and path.is_dir() for path in held.values()), held


@pytest.mark.parametrize(
    "draw", ["random.random()", "numpy.random.rand()", "numpy.random.default_rng().random()"]
)
def test_unseeded_randomness_differs_between_legs(draw):
    drawn = set()
    for _ in range(3):
        with forked(f"\n    import random, numpy{EVALUATE}") as process:
            template_of(process)
            drawn.add(value(process, draw))
    assert len(drawn) == 3


def test_what_one_leg_changes_in_a_loaded_module_is_gone_in_the_next(walls):
    for _ in range(2):
        with forked() as process:
            assert value(process, "[hasattr(json, 'note'), setattr(json, 'note', 1)][0]") is False


@pytest.mark.parametrize("sandboxed", [True, False])
def test_it_sees_what_a_fresh_start_sees(sandboxed, monkeypatch):
    def seen(preload):
        with forked(sandboxed=sandboxed, preload=preload) as process:
            folder = value(process, "os.path.dirname(os.getcwd())")
            facts = (
                "[sys.argv, sys.path, __name__, __file__, dict(os.environ), os.listdir(), sys.stdin.encoding]"
            )
            return str(value(process, facts)).replace(folder, "")

    monkeypatch.setenv("GOES_AWAY", "1")
    seen(["json"])
    monkeypatch.delenv("GOES_AWAY")
    monkeypatch.setenv("COMES_LATER", "1")
    first, second = (re.findall(r"'[^']*'", seen(preload)) for preload in (["json"], []))
    assert sorted(first) == sorted(second)


def test_a_programs_own_module_still_comes_before_a_loaded_one():
    runnable = program(f"\n    import random{EVALUATE}", **{"random.py": b"mine = True"})
    with forked(runnable) as process:
        assert value(process, "random.mine") is True


def test_a_librarys_modules_are_loaded_if_they_are_named_and_can_be_imported_if_not(walls):
    library = {"own.modules": pack_modules({"early.py": b"", "late.py": b"number = 7"})}
    with forked(library=library, preload=["early"]) as process:
        assert value(process, "['early' in sys.modules, 'late' in sys.modules]") == [True, False]
        assert value(process, "__import__('late').number") == 7


def test_a_module_that_cannot_be_loaded_is_the_machines_fault():
    with pytest.raises(SandboxError, match="No module named 'absent'"):
        forked(preload=["absent"])


def test_its_clock_starts_at_nothing_and_its_limits_hold(walls):
    with forked() as busy:
        value(busy, "all(time.process_time() < 0.3 for _ in iter(int, 1))")
    with forked(limits=Limits(memory=64 * MIB)) as process:
        assert value(process, "time.process_time()") < 0.2 < busy.cpu
        with pytest.raises(Violation) as violation:
            value(process, "[b'x' * (100 << 20), time.sleep(5)] and 0")
        assert violation.value.kind == "memory"


def test_its_exit_status_and_traceback_are_told(walls):
    with forked("import sys\nsys.exit(3)") as process, pytest.raises(Violation, match="status 3"):
        ask(process)
    with forked("1 / 0") as process, pytest.raises(Violation, match="status 1"):
        ask(process)
    assert re.findall(r'File "(.*?)"', process.log()) == ["bot.py"]


def test_none_of_its_code_runs_before_the_first_request(walls):
    with forked("import os\nopen(os.environ['TMPDIR'] + '/ran', 'w').close()\nprint('{}')") as process:
        assert soon(lambda: psutil.Process(process.pid).status() == psutil.STATUS_STOPPED)
        assert not list(process._workspace.scratch.iterdir())
        process.ask(b"", bytes.decode, Allowance(20, 20))
        assert list(process._workspace.scratch.iterdir())


def test_closing_it_leaves_no_descriptor_and_no_process(walls):
    forked().close()
    before = descriptors_and_children()
    with forked() as process:
        child = psutil.Process(process.pid)
    assert soon(lambda: not child.is_running())
    assert descriptors_and_children() <= before


def test_a_killed_template_is_the_machines_fault_and_is_replaced(walls):
    with forked(preload=["keyword"]) as process:
        assert value(process, "1") == 1
        child = psutil.Process(process.pid)
        template_of(process).send_signal(signal.SIGKILL)
        assert soon(lambda: has_ended(child))
        with pytest.raises(SandboxError, match="killed"):
            value(process, "2")
    with forked(preload=["keyword"]) as process:
        assert value(process, "3") == 3


def test_it_dies_with_its_referee_even_if_a_fork_of_the_referee_lives_on(walls, canary, monkeypatch):
    monkeypatch.setenv("TMPDIR", canary["folder"])
    referee = """
import os, sys
from bots_sandbox import *
source = b"import time; print('{}'); time.sleep(20)"
process = start(Program({"bot.py": source}, "python", "bot.py"), Limits(), preload=["json"])
process.ask(b"", bytes.decode, Allowance(20, 20))
if os.fork():
    print(process.pid, flush=True)
sys.stdin.read()
os._exit(0)
"""
    with subprocess.Popen(
        [sys.executable, "-c", referee], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        template = psutil.Process(int(parent.stdout.readline())).parent()
        family = [template, *template.children()]
        parent.kill()
        assert soon(lambda: all(map(has_ended, family)))


CLOSING = """
import os
from bots_sandbox.linux import entering

entering._CLOSE_RANGE = {call}
closerange, slow_calls = os.closerange, []
os.closerange = lambda *ends: slow_calls.append(closerange(*ends))
for number in (5, 6, 7, 900):
    os.dup2(0, number)
entering.close_all_but({{6}})
print([each for each in (2, 5, 6, 7, 900) if os.path.exists(f"/proc/self/fd/{{each}}")], len(slow_calls))
"""


@pytest.mark.parametrize(("call", "slow_calls"), [("entering._CLOSE_RANGE", 0), ("-1", 2)])
def test_descriptors_are_closed_by_the_kernels_own_call_unless_it_has_none(call, slow_calls):
    output = subprocess.check_output([sys.executable, "-c", CLOSING.format(call=call)], text=True)
    assert output == f"[2, 6] {slow_calls}\n"
