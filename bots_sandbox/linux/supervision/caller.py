"""Accesses the memory and the open files of the process that made a system call."""

import errno
import os
from collections.abc import Callable

from bots_sandbox.errors import SandboxError
from bots_sandbox.linux.supervision.deputy import Deputy, Result
from bots_sandbox.linux.supervision.listener import Call, Listener
from bots_sandbox.linux.supervision.view import refusal

_USUAL_PATH, _MAX_PATH_LENGTH = 256, 4096


class Caller:
    def __init__(self, listener: Listener, deputy: Deputy) -> None:
        self._listener, self._deputy = listener, deputy
        self._memory: int | None = None

    def read_path(self, call: Call, address: int) -> bytes:
        memory = self._memory_of(call)
        for size in (_USUAL_PATH, _MAX_PATH_LENGTH):
            try:
                path, end, _ = os.pread(memory, size, address).partition(b"\0")
            except (OSError, OverflowError):
                raise refusal(errno.EFAULT) from None
            if end:
                return path
        raise refusal(errno.ENAMETOOLONG if len(path) == _MAX_PATH_LENGTH else errno.EFAULT)

    def write(self, call: Call, address: int, content: bytes) -> int:
        memory = self._memory_of(call)
        try:
            if os.pwrite(memory, content, address) == len(content):
                return len(content)
        except (OSError, OverflowError):
            pass
        raise refusal(errno.EFAULT)

    def file_status(self, call: Call, descriptor: int) -> os.stat_result:
        return self._open_file(os.stat, call, descriptor)

    def file_path(self, call: Call, descriptor: int) -> bytes:
        path: bytes = self._open_file(os.readlink, call, descriptor)
        if not path.startswith(b"/"):  # a pipe or the like
            raise refusal(errno.ENOTDIR)
        return path

    def working_folder(self, call: Call) -> bytes:
        path: bytes = self._deputy.inspect(os.readlink, b"/proc/%d/cwd" % call.thread)
        return path

    def forget(self) -> None:
        """Closes the caller's memory file, since the next call may come from another process."""
        if self._memory is not None:
            os.close(self._memory)
            self._memory = None

    def _open_file(self, look: Callable[[bytes], Result], call: Call, descriptor: int) -> Result:
        try:
            return self._deputy.inspect(look, b"/proc/%d/fd/%d" % (call.thread, descriptor))
        except FileNotFoundError:
            raise refusal(errno.EBADF) from None

    def _memory_of(self, call: Call) -> int:
        if self._memory is None:
            try:
                self._memory = self._deputy.inspect(_open_to_change, b"/proc/%d/mem" % call.thread)
                self._listener.confirm(call)
            except OSError as error:
                self.forget()
                self._listener.confirm(call)  # if the caller has gone, nothing is amiss
                raise SandboxError(
                    f"the referee can't reach its child's memory ({error.strerror}), which Landlock needs "
                    "without bubblewrap; kernel.yama.ptrace_scope must be 0 or 1"
                ) from error
        return self._memory


def _open_to_change(path: bytes) -> int:
    return os.open(path, os.O_RDWR)
