"""Handles for signalling, polling and killing a process that the referee has started."""

import functools
import os
import signal
import subprocess
from collections.abc import Sequence
from typing import Protocol

from bots_sandbox.errors import SandboxError
from bots_sandbox.launch import Launch
from bots_sandbox.linux.confine import between_fork_and_exec
from bots_sandbox.linux.entering import Confinement
from bots_sandbox.linux.user import InheritedFolders


class Handle(Protocol):
    pid: int

    def send(self, signal_number: int, /) -> None: ...

    def exit_status(self) -> int | None:
        """Returns the exit status, or None if it is running. It is not reaped, so its PID is not reused."""

    def end(self) -> None:
        """Kills it and its process group, and waits until it is dead."""


class OwnChild:
    """A direct child of the referee. It is stopped at once, so that it never runs unmeasured."""

    def __init__(
        self,
        launch: Launch,
        confinement: Confinement,
        pipes: Sequence[int],
        inherited: InheritedFolders,
        errors: int,
    ) -> None:
        own_session = has_terminal()
        try:
            self._popen = subprocess.Popen(
                launch.command,
                env=launch.environment,
                stdin=pipes[0],
                stdout=pipes[1],
                stderr=pipes[2],
                pass_fds=tuple(inherited.folders),
                start_new_session=own_session,
                process_group=None if own_session else 0,
                # The function takes no lock that another thread could hold, so it is safe after a fork.
                preexec_fn=between_fork_and_exec(launch, confinement, inherited.folders),  # noqa: PLW1509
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
    """Whether we have a controlling terminal, from which a child must be kept by a session of its own.

    Without one a child gets only a process group, because Linux shares CPU time by session and would ignore
    our niceness.
    """
    with open("/proc/self/stat", "rb") as stat:
        return stat.read().rpartition(b")")[2].split()[4] != b"0"
