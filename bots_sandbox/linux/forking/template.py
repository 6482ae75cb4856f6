"""The referee's side of a template: starting it, and asking it for copies."""

import contextlib
import functools
import marshal
import os
import resource
import select
import signal
import socket
import subprocess
import threading
import weakref
from collections.abc import Hashable, Sequence
from pathlib import Path

from bots_sandbox.errors import SandboxError
from bots_sandbox.languages import python_launcher
from bots_sandbox.launch import Launch, Preload
from bots_sandbox.linux import entering
from bots_sandbox.linux.confine import STACK
from bots_sandbox.linux.entering import Confinement
from bots_sandbox.linux.forking import server
from bots_sandbox.linux.forking.descriptors import open_process, send_signal
from bots_sandbox.linux.forking.server import CONFINED, FORK, REAP, REPLY, REQUEST, STATUS
from bots_sandbox.linux.handles import has_terminal
from bots_sandbox.linux.syscalls import own_process_filter
from bots_sandbox.linux.system import HostFiles
from bots_sandbox.linux.user import InheritedFolders

_MAX_TEMPLATES = 4
_TIMEOUT_SECONDS = 120
_SET_FOR_EACH_COPY = ("TMPDIR", "HOME")
_START = """
import marshal, sys
with open(0, "rb", closefd=False) as sent:
    modules, arguments = marshal.loads(sent.read())
for name, code in modules:
    module = sys.modules[name] = type(sys)(name)
    exec(marshal.loads(code), vars(module))
del modules, code
module.main(*arguments)
"""

_templates: dict[Hashable, "Template"] = {}
"""The running templates, least recently used first."""
_living: "weakref.WeakSet[Template]" = weakref.WeakSet()
_choosing = threading.Lock()


@functools.cache
def can_fork() -> bool:
    """Whether the kernel has pidfds, which are the only safe way to signal another process's child."""
    try:
        os.close(open_process(os.getpid()))
    except OSError:
        return False
    return True


def fork_a_copy(
    preload: Preload,
    launch: Launch,
    host: HostFiles,
    confinement: Confinement,
    pipes: Sequence[int],
    inherited: InheritedFolders,
) -> "Copy":
    """Starts a program by forking a suitable template, which is started first if none is running."""
    assert launch.forking
    is_sandboxed = bool(confinement.allow_list)
    key = (preload, launch.forking.interpreter, launch.forking.packages, is_sandboxed, host.inodes)
    with _choosing:
        template = _templates.pop(key, None)
        if template is None or template.has_ended():
            template = Template(preload, launch, inherited, is_sandboxed=is_sandboxed)
        _templates[key] = template
        if len(_templates) > _MAX_TEMPLATES:
            del _templates[next(iter(_templates))]  # it exits when its last copy does
    return template.copy(launch, confinement, pipes)


class Template:
    """An interpreter that waits to be forked. It ends when nothing refers to it, or the referee is gone."""

    def __init__(
        self, preload: Preload, launch: Launch, inherited: InheritedFolders, *, is_sandboxed: bool
    ) -> None:
        assert launch.forking
        self._lock = threading.Lock()
        self._environment = {
            name: value for name, value in launch.environment.items() if name not in _SET_FOR_EACH_COPY
        }
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(_TIMEOUT_SECONDS)
        self._spare: socket.socket | None = None
        own_session, pipe = has_terminal(), subprocess.PIPE
        with theirs:
            arguments = (theirs.fileno(), list(inherited.folders), *preload, launch.forking.packages)
            self._popen = subprocess.Popen(
                [*launch.forking.interpreter, "-c", _START],
                cwd="/",
                env=self._environment,
                stdin=pipe,  # of the same kind as a program's, since its copies keep `sys.stdin` and the rest
                stdout=pipe,
                stderr=subprocess.STDOUT,
                pass_fds=(theirs.fileno(), *inherited.folders),
                start_new_session=own_session,
                process_group=None if own_session else 0,
                # The C library reads this limit only at its start, for the size of threads' stacks.
                preexec_fn=_limit_stack if is_sandboxed else None,  # noqa: PLW1509
            )
        self._finalizer = weakref.finalize(self, _end, self._popen, self._control)
        _living.add(self)
        assert self._popen.stdin and self._popen.stdout  # noqa: PT018
        with self._popen.stdout as output:
            with contextlib.suppress(BrokenPipeError), self._popen.stdin as sent:
                sent.write(marshal.dumps((_own_modules(), arguments)))
            try:
                self._reply()
            except SandboxError:
                self._popen.kill()
                log_tail = " ".join(output.read().decode(errors="replace").split())[-300:]
                raise SandboxError(f"Python can't load its modules: {log_tail}") from None
        self._ask_for_a_spare()

    def has_ended(self) -> bool:
        return not self._finalizer.alive or self._popen.poll() is not None

    def copy(self, launch: Launch, confinement: Confinement, pipes: Sequence[int]) -> "Copy":
        """Takes the spare forked process, has it confine itself, and leaves it stopped."""
        assert launch.forking
        with self._lock:
            way, pid = self._take_the_spare()
            self._ask_for_a_spare()
        with way, contextlib.ExitStack() as on_failure:
            if pid < 0:
                raise SandboxError(f"Python can't be forked: {os.strerror(-pid)}")
            copy = Copy(self, pid)
            on_failure.callback(copy.end)
            if confinement.allow_list:
                confinement = confinement._replace(own_filter=own_process_filter(pid, None))
            changes = dict.fromkeys(self._environment.keys() - launch.environment.keys())
            changes.update(launch.environment.items() - self._environment.items())
            message = marshal.dumps((tuple(confinement), changes, launch.forking.arguments))
            socket.send_fds(way, [message], [*pipes, *confinement.descriptors.values()])
            if (answer := way.recv(1000)) != CONFINED:
                reason = answer.decode(errors="replace") or "the process was killed"
                raise SandboxError(f"the sandbox could not be entered: {reason}")
            copy.send(signal.SIGSTOP)
            way.send(b"!")
            on_failure.pop_all()
        return copy

    def exit_status(self, pid: int) -> int:
        with self._lock:
            self._spare_pid()  # that reply comes first
            self._request(STATUS, pid)
            return self._reply()

    def reap(self, pid: int) -> None:
        with self._lock, contextlib.suppress(SandboxError):
            self._request(REAP, pid)

    def disown(self) -> None:
        """Closes our handles to the template in a fork of the referee, which must not keep it alive."""
        self._finalizer.detach()
        self._control.close()
        if self._spare:
            self._spare.close()

    def _ask_for_a_spare(self) -> None:
        """Asks the template to fork the next process in advance, without waiting for the reply."""
        self._spare, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._spare.settimeout(_TIMEOUT_SECONDS)
        self._known_spare: int | None = None
        with theirs:
            self._request(FORK, 0, theirs.fileno())

    def _spare_pid(self) -> int:
        if self._known_spare is None:
            self._known_spare = self._reply()
        return self._known_spare

    def _take_the_spare(self) -> tuple[socket.socket, int]:
        assert self._spare
        return self._spare, self._spare_pid()

    def _request(self, kind: int, pid: int, *descriptors: int) -> None:
        try:
            socket.send_fds(self._control, [REQUEST.pack(kind, pid)], descriptors)
        except OSError as error:
            raise self._lost() from error

    def _reply(self) -> int:
        try:
            reply = self._control.recv(REPLY.size)
        except OSError as error:
            raise self._lost() from error
        if not reply:
            raise self._lost()
        return int(REPLY.unpack(reply)[0])

    def _lost(self) -> SandboxError:
        self._popen.kill()
        self._popen.wait()
        return SandboxError("the process that programs are forked from was killed, or hangs")


class Copy:
    """A program that is a template's child. The kernel kills it if the template ends."""

    def __init__(self, template: Template, pid: int) -> None:
        self.pid, self._template = pid, template
        self._descriptor = open_process(pid)
        self.send = functools.partial(send_signal, self._descriptor)
        self._death = select.poll()
        self._death.register(self._descriptor, select.POLLIN)

    def exit_status(self) -> int | None:
        return self._template.exit_status(self.pid) if self._death.poll(0) else None

    def end(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            self.send(signal.SIGKILL)  # this fails once its number is free for another process
            os.killpg(self.pid, signal.SIGKILL)  # a trusted program may have children
        self._death.poll()
        os.close(self._descriptor)
        self._template.reap(self.pid)


def _end(popen: subprocess.Popen[bytes], control: socket.socket) -> None:
    control.close()
    popen.kill()
    popen.wait()


def _limit_stack() -> None:
    entering.lower_limit(resource.RLIMIT_STACK, STACK)


@functools.cache
def _own_modules() -> list[tuple[str, bytes]]:
    """Compiles the modules that a template runs. The last is the one to start."""
    paths = {module.__name__: Path(str(module.__file__)) for module in (python_launcher, entering, server)}
    return [
        (name, marshal.dumps(compile(path.read_bytes(), path.name, "exec", dont_inherit=True)))
        for name, path in paths.items()
    ]


def _forget_templates() -> None:
    global _choosing  # noqa: PLW0603 - another thread may have held it at the fork
    _choosing = threading.Lock()
    for template in list(_living):
        template.disown()


os.register_at_fork(after_in_child=_forget_templates)
