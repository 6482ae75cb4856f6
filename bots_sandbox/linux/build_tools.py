"""Watches all the processes of a build tool, among which an upload's build scripts and macros run.

None of them can leave the first one's process group.
"""

import contextlib
import os
import signal
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from bots_sandbox.errors import Violation
from bots_sandbox.limits import MIB, Limits
from bots_sandbox.linux import measuring
from bots_sandbox.linux.supervision.deputy import Deputy
from bots_sandbox.messages import message

_INTERVAL_SECONDS = 0.2
_MAX_CHANNELS = 512
"""Sockets and pipes. What waits in them is the kernel's memory, which no process's figures show."""
_CPU_IN_ALL = 4
"""As a multiple of what one process may use."""
_WATCHDOG = 'read -r line; kill -s KILL -- "-$0"'


@contextlib.contextmanager
def killed_with_the_referee(group: int) -> Iterator[None]:
    """Kills a process group if we die meanwhile. The kernel would do that only for our own child."""
    command = ["/bin/sh", "-c", _WATCHDOG, str(group)]
    with subprocess.Popen(command, env={}, stdin=subprocess.PIPE, start_new_session=True) as watchdog:
        try:
            yield
        finally:
            watchdog.kill()


def scratch_is_full(limits: Limits) -> Violation:
    text = message("scratch_full", size=f"{limits.scratch / MIB:g}", files=limits.scratch_files)
    return Violation("output", text)


class BuildWatch:
    """Enforces the limits on a build as a whole: its CPU, its memory, its threads and its tree of files."""

    def __init__(self, group: int, scratch: Path, limits: Limits) -> None:
        self._group, self._scratch, self._limits = group, scratch, limits
        self._deputy = Deputy()
        self._inspected = 0.0

    def inspect(self) -> None:
        """Raises Violation. It measures only a few times a second, since that takes milliseconds."""
        if time.monotonic() - self._inspected < _INTERVAL_SECONDS:
            return
        with self._stopped():  # or a folder that is renamed again and again would never be found
            self._measure()
        self._inspected = time.monotonic()

    @contextlib.contextmanager
    def _stopped(self) -> Iterator[None]:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._group, signal.SIGSTOP)
        try:
            yield
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._group, signal.SIGCONT)

    def _measure(self) -> None:
        limits, members = self._limits, list(self._members())
        if sum(map(measuring.cpu_seconds_with_children, members)) > _CPU_IN_ALL * limits.cpu_seconds:
            raise Violation("timeout", message("took_too_long"))
        footprints = [measuring.footprint(pid) for pid in members]
        if sum(each.threads for each in footprints) > limits.threads:
            raise Violation("memory", message("too_many_threads", most=limits.threads))
        held = [self._held_by(pid) for pid in members]
        paths = {path for each in held for path in each or ()}
        channels = sum(path.startswith((b"socket:", b"pipe:")) for path in paths)
        if sum(each.peak_memory for each in footprints) > 2 * limits.memory or channels > _MAX_CHANNELS:
            raise Violation("memory", message("out_of_memory", most=f"{2 * limits.memory / MIB:g}"))
        # No folder shows the size of a file that another was renamed over.
        hides_a_file = any(path.endswith(b" (deleted)") and b"/scratch/" in path for path in paths)
        if hides_a_file or None in held or self._is_scratch_full():
            raise scratch_is_full(limits)

    def _members(self) -> Iterator[int]:
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                if os.getpgid(pid) == self._group:
                    yield pid

    def _is_scratch_full(self) -> bool:
        files, size, waiting = 0, 0, [str(self._scratch)]
        while waiting:
            try:
                with os.scandir(waiting.pop()) as entries:
                    for entry in entries:
                        files += 1
                        with contextlib.suppress(FileNotFoundError):  # it has just been renamed
                            size += entry.stat(follow_symlinks=False).st_size
                        if files > self._limits.scratch_files or size >= self._limits.scratch:
                            return True
                        if entry.is_dir(follow_symlinks=False):
                            waiting.append(entry.path)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:  # a path too long to follow
                return True
        return False

    def _held_by(self, pid: int) -> list[bytes] | None:
        """Lists what a process holds. None if it keeps that from being read."""
        try:
            return self._deputy.inspect(_held_files, b"/proc/%d/task" % pid)
        except PermissionError:  # it is ending, or it runs a file that it made unreadable
            return None if _is_unreadable(self._deputy, pid) else []


def _is_unreadable(deputy: Deputy, pid: int) -> bool:
    """Looks again at the main thread alone. Any thread that is just ending is unreadable for a moment."""
    try:
        deputy.inspect(os.readlink, b"/proc/%d/exe" % pid)
    except (FileNotFoundError, ProcessLookupError):
        return False
    except PermissionError:
        return measuring.footprint(pid).peak_memory > 0
    return False


def _held_files(threads: bytes) -> list[bytes]:
    """Lists the files that a process runs, has mapped, or has open in any of its threads."""
    held: list[bytes] = []
    gone = contextlib.suppress(FileNotFoundError, ProcessLookupError)
    with gone:
        for thread in os.listdir(threads):
            folder = b"%s/%s" % (threads, thread)
            with gone:
                if not held:  # threads share these
                    with open(folder + b"/maps", "rb") as maps:
                        held += maps.read().splitlines()
                    held.append(os.readlink(folder + b"/exe"))
                for descriptor in os.listdir(folder + b"/fd"):
                    with gone:
                        held.append(os.readlink(b"%s/fd/%s" % (folder, descriptor)))
    return held
