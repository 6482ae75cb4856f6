"""Answers one program's calls about files."""

import ctypes
import errno
import os
import time
from collections.abc import Callable, Mapping

from landlockpy import Ruleset

from bots_sandbox.errors import SandboxError
from bots_sandbox.launch import Launch
from bots_sandbox.linux.entering import Confinement, restrict_thread
from bots_sandbox.linux.supervision.caller import Caller
from bots_sandbox.linux.supervision.deputy import Deputy
from bots_sandbox.linux.supervision.handed_over import NAMES, filter_flags, handing_filter
from bots_sandbox.linux.supervision.listener import Call, Handover
from bots_sandbox.linux.supervision.status import packed
from bots_sandbox.linux.supervision.view import Entry, View, refusal
from bots_sandbox.linux.system import HostFiles
from bots_sandbox.linux.user import descriptor_path
from bots_sandbox.workspace import Workspace

_AT_FDCWD = -100
_NO_FOLLOW, _EMPTY_PATH = 0x100, 0x1000
_CHANGING = os.O_ACCMODE | os.O_TRUNC
_CREATING_ONLY = os.O_CREAT | os.O_EXCL
_HONOURED = _CHANGING | _CREATING_ONLY | os.O_APPEND | os.O_NONBLOCK | os.O_DIRECTORY
_THE_MACHINES_FAULT = (errno.EMFILE, errno.ENFILE, errno.ENOMEM)


class Supervisor:
    """Answers the file-related system calls of one program.

    Call `add_to` on the child's confinement, `listen` once it has started, and `serve` whenever a call is
    waiting.
    """

    def __init__(
        self,
        launch: Launch,
        host: HostFiles,
        workspace: Workspace,
        inherited: Mapping[int, str],
        rules: Ruleset,
    ) -> None:
        links = {descriptor_path(folder_fd): folder for folder_fd, folder in inherited.items()}
        # Java and the dynamic loader find their own files by this link.
        links["/proc/self/exe"] = launch.command[0]
        self._view = View(host, workspace, links)
        self._filter, self._flags = handing_filter(tuple(inherited), launch.is_build_tool), filter_flags()
        self._is_build_tool = launch.is_build_tool
        self._rules = rules
        # The program's user can't get to these by their own paths, which .NET prefers to the descriptor's.
        self._private = tuple(os.fsencode(folder) + b"/" for folder in inherited.values())
        self._folder = bytes(workspace.program)
        self._many_processes = launch.starts_processes
        # The kernel reads the path again when it carries out a call. That is safe only while no other thread
        # could have changed the path, and while the real working folder is the one that we keep.
        self._kernel_may_open = not launch.starts_processes
        self._deputy = Deputy()
        self._own_cpu = 0.0
        self._handover = Handover()
        self.descriptor = -1

    @property
    def cpu(self) -> float:
        """Seconds spent on the program's behalf."""
        return self._own_cpu + self._deputy.cpu

    def add_to(self, confinement: Confinement) -> Confinement:
        """Returns the confinement, extended to send the process's file-related calls to this supervisor."""
        descriptors = confinement.descriptors | {"handover": self._handover.theirs.fileno()}
        return confinement._replace(descriptors=descriptors, handing_filter=(self._filter, self._flags))

    def listen(self) -> None:
        self._listener = self._handover.receive()
        self._handover.close()
        self._caller = Caller(self._listener, self._deputy)
        self.descriptor = self._listener.descriptor

    def close(self) -> None:
        self._handover.close()
        if self.descriptor >= 0:
            self._caller.forget()
            os.close(self.descriptor)
            self.descriptor = -1

    def serve(self) -> None:
        began = time.thread_time()
        try:
            call = self._listener.receive()
            try:
                result = _ANSWERS[call.number](self, call, *call.arguments)
            except OSError as error:
                result = -(error.errno or errno.EIO)
            self._listener.answer(call, result)
        except (FileNotFoundError, InterruptedError):  # the call will come again, if its caller lives
            pass
        finally:
            if self._many_processes:
                self._caller.forget()
            self._own_cpu += time.thread_time() - began

    def _find(self, call: Call, start: int, path: bytes, *, follow: bool = True) -> Entry:
        if not path:
            raise refusal(errno.ENOENT)
        if not path.startswith(b"/"):
            start = _int(start)
            folder = self._working_folder(call) if start == _AT_FDCWD else self._caller.file_path(call, start)
            path = folder + b"/" + path
        return self._view.find(path, follow=follow)

    def _working_folder(self, call: Call) -> bytes:
        return self._caller.working_folder(call) if self._is_build_tool else self._folder

    def _open(self, call: Call, start: int, address: int, flags: int, mode: int) -> int | None:
        follow = not flags & os.O_NOFOLLOW and flags & _CREATING_ONLY != _CREATING_ONLY
        path = self._caller.read_path(call, address)
        entry = self._find(call, start, path, follow=follow)
        if not flags & os.O_CREAT:
            entry.existing()
        changes = flags & _CHANGING or entry.status is None
        if not entry.granted or (changes and not self._view.is_writable(entry)):
            raise refusal(errno.EACCES)
        # Landlock does not judge O_PATH, so such a file is opened for reading instead.
        if self._kernel_may_open and not flags & os.O_PATH and not path.startswith(self._private):
            return None
        mode = 0o700 if self._is_build_tool else mode & 0o700
        file = self._open_behind_landlock(entry.path, flags & _HONOURED, mode)
        try:
            return self._listener.give(call, file, flags)
        finally:
            os.close(file)

    def _open_behind_landlock(self, path: bytes, flags: int, mode: int) -> int:
        """Opens a file under the program's Landlock rules, so that even a bug in the view can't expose it."""

        def open_it() -> int:
            restrict_thread(self._rules.fileno())
            return os.open(name, flags | os.O_NOFOLLOW | os.O_NOCTTY, mode, dir_fd=folder)

        head, name = os.path.split(path)
        try:
            folder = os.open(head, os.O_PATH)  # as the referee, since the way may lead through root's home
            try:
                return self._deputy.do(open_it)
            finally:
                os.close(folder)
        except OSError as error:
            if error.errno in _THE_MACHINES_FAULT:
                raise SandboxError(f"the referee can't open a file: {error.strerror}") from error
            raise

    def _stat(self, call: Call, start: int, address: int, buffer: int, flags: int) -> int:
        path = self._caller.read_path(call, address) if address or not flags & _EMPTY_PATH else b""
        if not path and flags & _EMPTY_PATH:
            if _int(start) != _AT_FDCWD:
                return self._fstat(call, start, buffer)
            path = b"."
        entry = self._find(call, start, path, follow=not flags & _NO_FOLLOW)
        self._caller.write(call, buffer, packed(entry.existing()))
        return 0

    def _fstat(self, call: Call, descriptor: int, buffer: int, *_: int) -> int:
        self._caller.write(call, buffer, packed(self._caller.file_status(call, _int(descriptor))))
        return 0

    def _access(self, call: Call, start: int, address: int, wanted: int, flags: int) -> int:
        entry = self._find(call, start, self._caller.read_path(call, address), follow=not flags & _NO_FOLLOW)
        allowed = os.X_OK if entry.existing().st_mode & 0o111 else 0
        if entry.granted:
            allowed |= os.R_OK
        if self._view.is_writable(entry):
            allowed |= os.W_OK
        return -errno.EACCES if _int(wanted) & ~allowed else 0

    def _readlink(self, call: Call, start: int, address: int, buffer: int, size: int) -> int:
        entry = self._find(call, start, self._caller.read_path(call, address), follow=False)
        entry.existing()
        if entry.target is None or _int(size) <= 0:
            return -errno.EINVAL
        return self._caller.write(call, buffer, entry.target[: _int(size)])

    def _chdir(self, call: Call, address: int, *_: int) -> int | None:
        return self._move_to(self._find(call, _AT_FDCWD, self._caller.read_path(call, address)))

    def _fchdir(self, call: Call, descriptor: int, *_: int) -> int | None:
        return self._move_to(self._view.find(self._caller.file_path(call, _int(descriptor))))

    def _move_to(self, entry: Entry) -> int | None:
        """Changes the working folder that the supervisor keeps for the program.

        There is only one, so a program with several processes may not change it. A build tool's processes
        each have their real one, which is looked up in the view at every call.
        """
        if self._is_build_tool:
            entry.as_folder()
            return None
        if self._many_processes:
            return -errno.EPERM
        self._folder, self._kernel_may_open = entry.as_folder().path, False
        return 0

    def _getcwd(self, call: Call, buffer: int, size: int, *_: int) -> int:
        path = (self._working_folder(call) or b"/") + b"\0"
        return -errno.ERANGE if len(path) > size else self._caller.write(call, buffer, path)

    def _clone(self, *_: object) -> None:
        self._kernel_may_open = False


def _int(argument: int) -> int:
    return ctypes.c_int(argument).value


def _in_working_folder(answer: Callable[..., int | None], *last: int) -> Callable[..., int | None]:
    """Adapts the handler of a call such as `openat` to its older form, such as `open`."""
    return lambda self, call, *arguments: answer(self, call, _AT_FDCWD, *arguments[: 3 - len(last)], *last)


_BY_NAME: dict[str, Callable[..., int | None]] = {
    "openat": Supervisor._open,
    "open": _in_working_folder(Supervisor._open),
    "newfstatat": Supervisor._stat,
    "stat": _in_working_folder(Supervisor._stat, 0),
    "lstat": _in_working_folder(Supervisor._stat, _NO_FOLLOW),
    "fstat": Supervisor._fstat,
    "faccessat2": Supervisor._access,
    "faccessat": lambda self, call, *arguments: self._access(call, *arguments[:3], 0),
    "access": _in_working_folder(Supervisor._access, 0),
    "readlinkat": Supervisor._readlink,
    "readlink": _in_working_folder(Supervisor._readlink),
    "chdir": Supervisor._chdir,
    "fchdir": Supervisor._fchdir,
    "getcwd": Supervisor._getcwd,
    "clone": Supervisor._clone,
}
_ANSWERS = {number: _BY_NAME[name] for number, name in NAMES.items()}
