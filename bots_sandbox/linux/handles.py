"""What the referee can do to a process that it has started."""

import functools
import os
import signal
import subprocess
from collections.abc import Sequence
from typing import Protocol

from bots_sandbox.errors import SandboxError
from bots_sandbox.launch import Launch
from bots_sandbox.linux.confine import between_fork_and_exec
from bots_sandbox.linux.entering import Orders
from bots_sandbox.linux.user import Doors


class Handle(Protocol):
    pid: int

    def send(self, signal_number: int, /) -> None: ...

    def exit_status(self) -> int | None:
        """Tells how it ended, if it has. It stays unreaped, so that its number can't pass to another."""

    def end(self) -> None:
        """Kills it and its process group, and waits until it is dead."""


class OwnChild:
    """A command that the referee starts afresh. It is stopped at once, or it would be running unwatched."""

    def __init__(
        self, launch: Launch, orders: Orders, pipes: Sequence[int], doors: Doors, errors: int
    ) -> None:
        own_session = has_terminal()
        try:
            self._popen = subprocess.Popen(
                launch.command,
                env=launch.environment,
                stdin=pipes[0],
                stdout=pipes[1],
                stderr=pipes[2],
                pass_fds=tuple(doors.folders),
                start_new_session=own_session,
                process_group=None if own_session else 0,
                # It takes no lock that another thread could hold.
                preexec_fn=between_fork_and_exec(launch, orders, doors.folders),  # noqa: PLW1509
            )
        except subprocess.SubprocessError:
            reason = os.read(errors, 1000).decode(errors="replace")
            raise SandboxError(f"the sandbox could not be entered: {reason}") from None
        self.pid = self._popen.pid
        self.send = functools.partial(os.kill, self.pid)
        self.send(signal.SIGSTOP)

    def exit_status(self) -> int | None:
        result = os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        if result is None:
            return None
        return result.si_status if result.si_code == os.CLD_EXITED else -result.si_status

    def end(self) -> None:
        os.killpg(self.pid, signal.SIGKILL)  # a compiler or a trusted program may have children
        self._popen.wait()


def has_terminal() -> bool:
    """Tells whether a child needs a session of its own, to keep it off our terminal.

    Otherwise it gets only a process group: Linux shares the cores out by session, whatever our niceness.
    """
    with open("/proc/self/stat", "rb") as stat:
        return stat.read().rpartition(b")")[2].split()[4] != b"0"
