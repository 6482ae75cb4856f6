"""Watches all the processes of a build tool, among which an upload's build scripts and macros run.

None of them can leave the first one's process group.
"""

import contextlib
import os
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


class BuildWatch:
    """Enforces the limits on a build as a whole: its memory, its threads and its tree of files."""

    def __init__(self, group: int, scratch: Path, limits: Limits) -> None:
        self._group, self._scratch, self._limits = group, scratch, limits
        self._deputy = Deputy()
        self._inspected = 0.0

    def inspect(self) -> None:
        """Raises Violation. It measures only a few times a second, since that takes milliseconds."""
        if time.monotonic() - self._inspected < _INTERVAL_SECONDS:
            return
        limits, members = self._limits, list(self._members())
        footprints = [measuring.footprint(pid) for pid in members]
        if sum(each.threads for each in footprints) > limits.threads:
            raise Violation("memory", message("too_many_threads", most=limits.threads))
        if sum(each.peak_memory for each in footprints) > 2 * limits.memory:
            raise Violation("memory", message("out_of_memory", most=f"{2 * limits.memory / MIB:g}"))
        if self._is_scratch_full() or any(map(self._hides_a_file, members)):
            raise Violation(
                "output",
                message("scratch_full", size=f"{limits.scratch / MIB:g}", files=limits.scratch_files),
            )
        self._inspected = time.monotonic()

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

    def _hides_a_file(self, pid: int) -> bool:
        """Whether it holds a file that another was renamed over, and whose size no folder shows."""
        try:
            held = self._deputy.inspect(_held_files, b"/proc/%d/task" % pid)
        except PermissionError:  # it is ending, or it runs a file that it made unreadable
            return measuring.footprint(pid).peak_memory > 0 and _is_unreadable(self._deputy, pid)
        return any(path.endswith(b" (deleted)") and b"/scratch/" in path for path in held)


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
