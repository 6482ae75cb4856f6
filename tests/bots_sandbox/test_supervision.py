"""Under Landlock alone the referee answers a program's calls about files. An honest one must not notice."""

import errno
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots_sandbox import Allowance, Limits, SandboxError, Violation, build, start
from bots_sandbox.launch import Runtime
from bots_sandbox.linux.system import HostFiles
from bots_sandbox.workspace import Workspace
from tests.bots_sandbox.helpers import EVALUATE, ask, linux_only, program, soon, value

if sys.platform == "linux":
    from bots_sandbox.linux.supervision import Supervisor
    from bots_sandbox.linux.supervision.caller import Caller
    from bots_sandbox.linux.supervision.view import View

pytestmark = linux_only

START_A_THREAD = "__import__('threading').Thread(target=int).start()"
TRY_EACH = """
    import ctypes, errno, json, os, sys
    libc, scratch = ctypes.CDLL(None, use_errno=True), os.environ["TMPDIR"]

    def outcome(expression):
        try:
            result = eval(expression)
        except OSError as error:
            return errno.errorcode[error.errno]
        return errno.errorcode[ctypes.get_errno()] if result == -1 else result

    for line in sys.stdin:
        print(json.dumps({expression: outcome(expression) for expression in json.loads(line)}))
"""
HONEST_CALLS = [
    "os.stat('data/n').st_size, os.stat('data/n').st_mode, os.lstat('./data//../data/.').st_mode",
    "os.fstat(os.open('data/n', os.O_PATH)).st_ino == os.stat('data/n').st_ino",
    "os.stat('n', dir_fd=os.open('data', os.O_RDONLY)).st_size",
    "os.read(os.open('n', os.O_RDONLY, dir_fd=os.open('data', os.O_PATH)), 9).decode()",
    "os.stat('n', dir_fd=0)",
    "os.stat('n', dir_fd=60)",
    "os.fstat(60)",
    "os.fstat(0).st_mode, os.stat(os.devnull).st_rdev",
    "os.stat('')",
    "os.stat('data/none')",
    "os.stat('data/n/')",
    "os.stat('x' * 300)",
    "os.stat('./' * 1000 + 'data/n').st_size",
    "os.stat('./' * 3000)",
    "libc.stat(ctypes.c_void_p(8), ctypes.create_string_buffer(256))",
    "libc.stat(ctypes.c_void_p(-8), ctypes.create_string_buffer(256))",
    "libc.stat(b'.', ctypes.c_void_p(8))",
    "libc.getcwd(ctypes.create_string_buffer(2), 2) or ctypes.get_errno()",
    "os.readlink('data/n')",
    "os.path.realpath('data/../bot.py') == os.path.join(os.getcwd(), 'bot.py')",
    "[os.access('data/n', wanted) for wanted in (os.F_OK, os.R_OK, os.X_OK)], os.access(scratch, os.W_OK)",
    "sorted((entry.name, entry.stat().st_size) for entry in os.scandir('data'))",
    "open(f'{scratch}/č', 'x').write('ab'), open(f'{scratch}/č', 'a').write('c')",
    "open(f'{scratch}/č').read(), os.stat(f'{scratch}/č').st_uid == os.getuid()",
    "open(f'{scratch}/č', 'x')",
    "open(f'{scratch}/č', 'w').close(), os.path.getsize(f'{scratch}/č')",
    "open(scratch, 'w')",
    "open(os.devnull, 'w').write('ab')",
    "os.open('data/n', os.O_DIRECTORY)",
    "os.get_inheritable(os.open('data/n', 0)), os.get_inheritable(libc.open(b'data/n', 0))",
    "os.chdir('data/n')",
    "os.chdir('data'), open('n').read(), os.path.basename(os.getcwd())",
    "os.fchdir(os.open('..', os.O_RDONLY)), open('data/n').read()",
]


@pytest.fixture(autouse=True)
def landlock_alone(monkeypatch):
    monkeypatch.setenv("BOTS_SANDBOX_WALLS", "landlock")


@pytest.mark.parametrize("first", ["0", START_A_THREAD], ids=["one thread", "two threads"])
def test_honest_calls_get_the_kernels_own_answers(first):
    answers = []
    for sandboxed in (True, False):
        with start(program(TRY_EACH, **{"data/n": b"12345"}), Limits(), sandboxed=sandboxed) as process:
            answers.append(ask(process, [first, *HONEST_CALLS]))
    assert answers[0] == answers[1]


def test_the_calls_of_older_c_libraries_are_answered_too(canary):
    source = """
        #include <fcntl.h>
        #include <stdio.h>
        #include <sys/stat.h>
        #include <sys/syscall.h>
        #include <unistd.h>
        int seen(const char *path) {
            struct stat status;
            char target[9];
            int count = !syscall(SYS_faccessat, AT_FDCWD, path, R_OK);
            count += syscall(SYS_readlinkat, AT_FDCWD, path, target, 9) > 0;
        #ifdef SYS_stat
            count += !syscall(SYS_stat, path, &status) && S_ISREG(status.st_mode);
            count += !syscall(SYS_lstat, path, &status) && S_ISLNK(status.st_mode);
            count += !syscall(SYS_fstat, syscall(SYS_open, path, O_RDONLY), &status) && status.st_size;
        #else
            count *= 2.5;
        #endif
            return count;
        }
        int main(void) {
            printf("{\\"own\\": %d, \\"outside\\": %d}\\n", seen("/proc/self/exe"), seen("LINK"));
        }
    """
    bot = build(program(source.replace("LINK", canary["link"]), "c"))
    for sandboxed, outside in ((True, 0), (False, 5)):
        with start(bot, Limits(), sandboxed=sandboxed) as process:
            assert ask(process) == {"own": 5, "outside": outside}


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    top = tmp_path_factory.mktemp("view").resolve()
    inner = top.joinpath(*"dddddddd")  # deep enough that no path below can climb out
    (inner / "folder").mkdir(parents=True)
    (inner / "file").touch()
    links = {"up": "..", "down": "folder/", "loop": "loop", "broken": "none", "whole": inner / "file"}
    for name, target in links.items():
        (inner / name).symlink_to(target)
    workspace = Workspace(top)
    return inner, View(HostFiles(Runtime(readable=(top,)), ()), workspace, {})


NAMES = st.sampled_from(
    ["", ".", "..", "d", "folder", "file", "none", "up", "down", "loop", "broken", "whole"]
)


@settings(max_examples=200)
@given(st.lists(NAMES, max_size=5), st.booleans())
def test_a_granted_path_leads_where_the_kernel_would_take_it(tree, names, follow):
    def outcome(look):
        try:
            return look().st_ino
        except OSError as error:
            return errno.errorcode[error.errno]

    inner, view = tree
    path = os.fsencode("/".join([str(inner), *names]))
    expected = outcome(lambda: os.stat(path, follow_symlinks=follow))
    assert outcome(lambda: view.find(path, follow=follow).existing()) == expected


@pytest.mark.parametrize("first", ["0", START_A_THREAD], ids=["one thread", "two threads"])
def test_landlock_still_judges_a_file_that_the_view_lets_through(first, canary, monkeypatch):
    def too_wide(host, *others):
        wider = host.runtime._replace(readable=(*host.runtime.readable, Path(canary["folder"])))
        return View(host._replace(runtime=wider), *others)

    with start(program(TRY_EACH), Limits()):  # the wall is proved before it is spoilt
        monkeypatch.setattr("bots_sandbox.linux.supervision.supervisor.View", too_wide)
    calls = [first, f"os.path.getsize({canary['file']!r})", f"open({canary['file']!r}).read()"]
    with start(program(TRY_EACH), Limits()) as process:
        assert list(ask(process, calls).values())[1:] == [6, "EACCES"]
    assert Path(canary["file"]).read_text() == "secret"  # the referee itself is as free as before


def test_a_path_that_another_thread_changes_after_the_check_is_not_used(canary, monkeypatch):
    source = """
        import ctypes, json, os, threading
        outside = json.loads(input()).encode()
        path, libc = ctypes.create_string_buffer(b"own", 200), ctypes.CDLL(None, use_errno=True)
        threading.Thread(target=lambda: setattr(path, "value", os.read(0, 1) and outside)).start()
        file = libc.open(path, os.O_RDONLY)
        print(json.dumps({"got": os.read(file, 9).decode() if file >= 0 else ctypes.get_errno()}))
    """
    read_path = Caller.read_path

    def read_and_await_the_change(*arguments):
        path = read_path(*arguments)
        if path == b"own":
            os.write(process._child.stdin, b"!")
            assert soon(lambda: read_path(*arguments) == canary["file"].encode())
        return path

    with start(program(source, own=b"mine"), Limits()) as process:
        monkeypatch.setattr(Caller, "read_path", read_and_await_the_change)
        assert ask(process, canary["file"]) == {"got": "mine"}


def test_the_descriptor_that_leads_to_a_private_runtime_cannot_be_replaced(monkeypatch):
    monkeypatch.setattr("bots_sandbox.linux.user.is_reachable", lambda folder: False)
    door = "int(os.path.basename(os.environ['PYTHONHOME']))"
    calls = [f"os.dup2(0, {door})", f"os.close({door})", f"os.path.isdir({door})"]
    with start(program(TRY_EACH), Limits()) as process:
        assert list(ask(process, calls).values()) == ["EBUSY", None, True]


def test_a_thread_is_held_to_the_limit_on_open_files():
    with start(program(TRY_EACH), Limits()) as process:
        calls = [START_A_THREAD, "[os.open('bot.py', 0) for _ in range(99)]"]
        assert list(ask(process, calls).values()) == [None, "EMFILE"]


def test_waiting_for_a_slow_referee_is_not_charged(monkeypatch):
    serve = Supervisor.serve

    def slowly(self):
        serve(self)
        time.sleep(0.02)

    with start(program(EVALUATE), Limits()) as process:
        value(process, "0")
        monkeypatch.setattr(Supervisor, "serve", slowly)
        answer = ask(process, "len([os.stat('.') for _ in range(15)])", Allowance(cpu=0.05, idle=0.03))
    assert answer == {"value": 15}


def test_the_referees_work_for_a_program_is_on_the_programs_clock(monkeypatch):
    find = View.find

    def find_laboriously(*arguments, **options):
        until = time.thread_time() + 0.02
        while time.thread_time() < until:
            pass
        return find(*arguments, **options)

    with start(program(EVALUATE), Limits()) as process:
        value(process, "0")
        monkeypatch.setattr(View, "find", find_laboriously)
        with pytest.raises(Violation, match="computing time"):
            ask(process, "len([os.stat('.') for _ in range(10)])", Allowance(0.1, 5))


def test_a_host_that_hides_a_childs_memory_is_named_as_the_cause(monkeypatch):
    def refuse(path):
        raise PermissionError(errno.EACCES, "Permission denied")

    with start(program(EVALUATE), Limits()) as process:
        monkeypatch.setattr("bots_sandbox.linux.supervision.caller._open_to_change", refuse)
        with pytest.raises(SandboxError, match="ptrace_scope"):
            value(process, "0")


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root has rights to give up")
@pytest.mark.skipif(not shutil.which("setpriv"), reason="setpriv is not installed")
def test_root_needs_only_the_capabilities_that_docker_gives_it():
    kept = "chown dac_override fowner fsetid kill setgid setuid setpcap".split()  # noqa: SIM905
    script = "import bots_sandbox, json; print(json.dumps(bots_sandbox.language_problem('python')))"
    command = ["setpriv", "--bounding-set", ",+".join(["-all", *kept]), sys.executable, "-c", script]
    assert json.loads(subprocess.run(command, capture_output=True, check=True).stdout) is None
