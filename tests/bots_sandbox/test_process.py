"""A well-meant program's life: behind the walls, with no sandbox, and as on macOS and Windows."""

import functools
import json
import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from bots_sandbox import LANGUAGES, Allowance, Limits, SandboxError, Violation, start
from bots_sandbox.languages.python import pack_modules
from bots_sandbox.limits import MIB
from bots_sandbox.linux import measuring
from bots_sandbox.portable import PortableProcess
from bots_sandbox.workspace import Workspace
from tests.bots_sandbox.helpers import (
    AMPLE,
    EVALUATE,
    ask,
    descriptors_and_children,
    linux_only,
    program,
    soon,
    value,
)

ECHO = """
    import json, sys
    for line in sys.stdin:
        print(json.dumps({"heard": json.loads(line)}))
"""


def start_portable(program, limits, folder):
    """Starts it in `folder`, since a site that runs meanwhile clears /tmp of workspaces without a lock."""
    python, workspace = LANGUAGES["python"], Workspace(folder)
    workspace.fill(workspace.program, program.files)
    workspace.fill(workspace.library, python.support_files())
    return PortableProcess(functools.partial(python.launch, program.entry), limits, workspace)


@pytest.fixture(params=[pytest.param("sandboxed", marks=linux_only), "trusted", "portable"])
def run(request, tmp_path):
    def run(source, limits=None):
        if request.param == "portable":
            return start_portable(program(source), limits or Limits(), tmp_path)
        return start(program(source), limits or Limits(), sandboxed=request.param == "sandboxed")

    return run


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_python_program_need_not_flush(run):
    with run(ECHO) as process:
        assert [ask(process, word) for word in ("jedan", "čet'ri")] == [
            {"heard": "jedan"},
            {"heard": "čet'ri"},
        ]


def test_a_request_larger_than_a_pipe_arrives_whole(run):
    with run(EVALUATE) as process:
        assert value(process, f"len({'x' * 300_000!r})") == 300_000


def test_debug_prints_go_to_the_log(run):
    with run(
        """import sys; sys.stdout.write("thinking "); sys.stderr.write("hmm "); print(); print('{"a": 1}')"""
    ) as process:
        assert ask(process) == {"a": 1}
    assert sorted(process.log().split()) == ["hmm", "thinking"]


def test_a_megabyte_on_standard_error_at_each_move_blocks_nothing(run):
    with run(EVALUATE) as process:
        assert [value(process, f"sys.stderr.write('x' * {MIB})") for _ in range(5)] == [MIB] * 5
    assert "bytes cut" in process.log()
    assert len(process.log()) < Limits().log + 100


def test_a_second_answer_is_not_taken_for_the_next(run):
    with run(EVALUATE) as process:
        assert (
            value(process, """os.write(1, b'{"value": "first"}\\n{"value": "second"}\\n') and input()""")
            == "first"
        )
        assert value(process, "third") == '"third"'
    assert "second" in process.log()


def test_half_a_line_times_out_and_can_be_shown(run):
    with run(EVALUATE) as process:
        value(process, "0")  # or a slow start could use up the allowance
        with pytest.raises(Violation) as raised:
            ask(process, """os.write(1, b'{"card": \\xff'), time.sleep(20)""", Allowance(1, 0.2))
        assert (raised.value.kind, process.output.last_ignored) == ("timeout", '{"card": \\xff')


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def broken(:", "SyntaxError"),
        ("import no_such_module", "No module named 'no_such_module'"),
        ("import pytest", "No module named 'pytest'"),
        ("import json\njson.loads('?')", "JSONDecodeError"),
    ],
)
def test_a_crash_leaves_a_traceback_without_the_paths_of_this_machine(run, source, words):
    with run(source) as process, pytest.raises(Violation, match="exited with status 1") as raised:
        ask(process)
    assert raised.value.kind == "crash"
    assert words in process.log()
    assert 'File "bot.py"' in process.log()
    assert 'File "/' not in process.log()


def test_closing_removes_the_folders_and_can_be_repeated(run):
    with run(EVALUATE) as process:
        assert list(process._workspace.root.rglob("bot.py"))
        process.close()
        assert not process._workspace.root.exists()


def test_a_program_that_ignores_sigterm_ends_all_the_same(run):
    with run(
        "import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN)" + EVALUATE.replace("\n    ", "\n")
    ) as process:
        child = psutil.Process(value(process, "os.getpid()"))
    assert has_ended(child)


def test_waiting_for_the_end_closes_the_input_and_reports_failure(run):
    with run("import sys; print(repr(sys.stdin.read()))") as process:
        process.wait(AMPLE)
        assert process.log() == "''\n"
    with run("raise SystemExit(3)") as process, pytest.raises(Violation, match="status 3"):
        process.wait(AMPLE)


def test_a_program_has_numpy_its_own_files_and_the_library(walls):
    source = """
        import json, helper, kit, numpy
        print(json.dumps({"sum": int(numpy.sum([helper.A, kit.B, int(open("data/c.txt").read())]))}))
    """
    bot = program(source, **{"helper.py": b"A = 1", "data/c.txt": b"100"})
    with start(bot, Limits(), library={"kit.modules": pack_modules({"kit.py": b"B = 10"})}) as process:
        assert ask(process) == {"sum": 111}


@pytest.mark.parametrize("folder", ["", "lib/"])
def test_a_programs_own_module_comes_before_a_standard_one(folder):
    source = f"""
        import sys
        {"sys.path.insert(0, 'lib')" if folder else ""}
        import json
        print(json.ANSWER)
    """
    bot = program(source, **{f"{folder}json.py": b"ANSWER = '{}'"})
    with start(bot, Limits(), sandboxed=False) as process:
        assert ask(process) == {}


def test_standard_modules_keep_their_source_and_their_parts(walls):
    with start(program(EVALUATE), Limits()) as process:
        assert value(process, "__import__('inspect').getsource(json.loads)").startswith("def loads(")
        assert value(process, "__import__('json.tool').tool.__name__") == "json.tool"
    assert process.log() == ""


def test_the_usual_modules_work_in_the_sandbox(walls):
    source = """
        import asyncio, concurrent.futures, hashlib, json, logging, random, sqlite3, tempfile, time, uuid
        with tempfile.TemporaryFile() as file:
            file.write(hashlib.sha256(uuid.uuid4().bytes).digest())
            size = file.tell()
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            total = sum(pool.map(abs, [-1, -2]))
        row = sqlite3.connect(":memory:").execute("select 7").fetchone()
        clocks = time.process_time() > 0 and time.thread_time() > 0
        print(json.dumps({"all": [size, total, *row, asyncio.run(asyncio.sleep(0, 9)), clocks]}))
    """
    with start(program(source), Limits()) as process:
        assert ask(process) == {"all": [32, 3, 7, 9, True]}


@linux_only
def test_a_file_name_with_accents_works_on_a_host_without_a_utf8_locale():
    referee = """
from bots_sandbox import *
files = {"igra\\u010d.py": b"print(open('te\\\\u017eine').read())", "te\\u017eine": b"{7}"}
with start(Program(files, "python", "igra\\u010d.py"), Limits()) as process:
    print(process.ask(b"", bytes.decode, Allowance(20, 20)), end="")
"""
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert subprocess.check_output([sys.executable, "-c", referee], env=ascii_only) == b"{7}\n"


def test_each_start_has_an_empty_scratch_folder(walls):
    for _ in range(2):
        with start(program(EVALUATE), Limits()) as process:
            assert value(process, "os.listdir(os.environ['TMPDIR'])") == []
            assert value(process, "open(os.environ['TMPDIR'] + '/note', 'w').write('hello')") == 5
            assert value(process, "open(os.environ['HOME'] + '/note').read()") == "hello"


def test_a_sandboxed_program_has_no_privileges_and_none_of_our_files(walls, tmp_path):
    with open(tmp_path / "canary", "w") as canary:
        os.set_inheritable(canary.fileno(), True)
        with start(program(EVALUATE), Limits()) as process:
            assert value(process, "os.geteuid()") == (os.geteuid() or 65534)
            status = Path(f"/proc/{process.pid}/status").read_text()
            held = [path.readlink() for path in Path(f"/proc/{process.pid}/fd").iterdir()]
    assert "CapPrm:\t0000000000000000" in status
    assert "NoNewPrivs:\t1" in status
    assert tmp_path / "canary" not in held
    assert len(held) == 3 or walls == "landlock"  # which may reach a private runtime through descriptors


def test_starting_and_closing_leaves_no_descriptor_and_no_child(walls):
    start(program(ECHO), Limits()).close()
    before = descriptors_and_children()
    with start(program(ECHO), Limits()) as process:
        ask(process)
    assert descriptors_and_children() <= before


def test_a_program_dies_with_its_referee(walls, canary, monkeypatch):
    # A folder of its own, since whatever else runs on this machine may clear /tmp of abandoned workspaces.
    monkeypatch.setenv("TMPDIR", canary["folder"])
    monkeypatch.setattr("tempfile.tempdir", canary["folder"])
    referee = """
import sys
from bots_sandbox import *
source = b"import time; print('{}'); time.sleep(20)"
process = start(Program({"bot.py": source}, "python", "bot.py"), Limits())
process.ask(b"", bytes.decode, Allowance(20, 20))
print(process.pid, process._workspace.root, flush=True)
sys.stdin.read()
"""
    with subprocess.Popen(
        [sys.executable, "-c", referee], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        pid, root = parent.stdout.readline().decode().strip().split(" ", 1)
        child, workspace = psutil.Process(int(pid)), Path(root)
        parent.kill()
    assert soon(lambda: has_ended(child))

    from bots_sandbox.linux.workspace import remove_abandoned_workspaces

    with start(program(EVALUATE), Limits()) as living:
        in_use = living._workspace.root
        for folder in (workspace, in_use):
            os.utime(folder, (1, 1))
        remove_abandoned_workspaces()
        assert (workspace.exists(), in_use.exists()) == (False, True)


@linux_only
def test_the_children_of_a_trusted_program_end_with_it():
    with start(program(EVALUATE), Limits(), sandboxed=False) as process:
        child = psutil.Process(value(process, "os.fork() or time.sleep(20) or os._exit(0)"))
    assert soon(lambda: has_ended(child))


@linux_only
def test_computing_and_waiting_are_timed_apart():
    with start(program(EVALUATE), Limits()) as process:
        value(process, "0")
        cpu = process.cpu
        value(process, "time.sleep(0.3)")
        assert process.cpu - cpu < 0.05 < process.idle
        idle = process.idle
        value(process, f"all(iter(lambda: time.process_time() < {cpu + 0.2}, False))")
        assert process.cpu - cpu == pytest.approx(0.2, abs=0.03)
        assert process.idle - idle < 0.05


@linux_only
def test_time_spent_waiting_for_a_core_is_not_charged():
    core = {min(os.sched_getaffinity(0))}
    spin = "import time\nend = time.monotonic() + 20\nwhile time.monotonic() < end: pass"
    with start(program(EVALUATE), Limits()) as process:
        value(process, "0")
        rivals = [subprocess.Popen([sys.executable, "-S", "-c", spin]) for _ in range(4)]
        try:
            for pid in (process.pid, *(rival.pid for rival in rivals)):
                os.sched_setaffinity(pid, core)
            # The scheduler shares a core among sessions first, and the program may have its own.
            began, work = (
                time.monotonic(),
                f"all(iter(lambda: time.process_time() < {process.cpu + 0.2}, False))",
            )
            ask(process, work, Allowance(cpu=0.25, idle=0.05))
            assert time.monotonic() - began > 0.3
        finally:
            for rival in rivals:
                rival.kill()
                rival.wait()


@linux_only
def test_sleep_after_an_answer_is_not_charged_however_late_the_referee_looks(monkeypatch):
    is_asleep = measuring.is_asleep

    def look_after_the_answer(pid, **options):
        os.write(process._child.stdin, b"\n")
        assert select.select([process._child.stdout], [], [], 10)[0]
        return soon(lambda: is_asleep(pid, **options))

    with start(program(EVALUATE), Limits()) as process:
        value(process, "0")
        idle = process.idle
        monkeypatch.setattr(measuring, "is_asleep", look_after_the_answer)
        assert value(process, "input()") == ""
        assert process.idle == idle


@linux_only
def test_peak_memory_is_what_was_once_touched():
    with start(program(EVALUATE), Limits()) as process:
        value(process, f"len(b'x' * {100 * MIB})")
    assert 100 * MIB < process.peak_memory < 140 * MIB


@linux_only
def test_a_kill_from_outside_is_not_the_programs_fault():
    with start(program(ECHO), Limits()) as process:
        ask(process)
        os.kill(process.pid, signal.SIGKILL)
        with pytest.raises(SandboxError, match="killed from outside"):
            ask(process)


@linux_only
def test_a_program_cannot_pass_off_its_own_end_as_a_kill_from_outside():
    source = "import os, signal\ntry: signal.raise_signal(signal.SIGKILL)\nfinally: os.abort()"
    with start(program(source), Limits()) as process, pytest.raises(Violation, match="signal 6"):
        ask(process)


@linux_only
def test_a_program_can_read_its_own_clock_as_finely_as_at_home():
    with start(program(EVALUATE), Limits()) as process:
        assert value(process, "len({time.process_time() for _ in range(1000)})") > 500


@linux_only
def test_cpu_time_is_limited_in_all_whatever_one_answer_is_allowed():
    with start(program("import time\nwhile time.process_time() < 3: pass"), Limits(cpu_seconds=1)) as process:
        with pytest.raises(Violation) as raised:
            process.ask(b"", json.loads, AMPLE)
        assert raised.value.kind == "timeout"
