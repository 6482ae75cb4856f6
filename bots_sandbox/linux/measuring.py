"""Reads a child process's CPU time, memory, threads and state from the kernel."""

import contextlib
import itertools
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_STATUS = re.compile(rb"^(VmHWM|VmPTE|Threads):\s+(\d+)", re.MULTILINE)


class Footprint(NamedTuple):
    peak_memory: int
    threads: int


def cpu_seconds(pid: int) -> float:
    """Returns the CPU time of all its threads. The clock id is what clock_getcpuclockid(3) would give."""
    try:
        return time.clock_gettime((~pid << 3) | 2)
    except OSError:
        raise ProcessLookupError(pid) from None


def cpu_seconds_with_children(pid: int) -> float:
    """Returns its CPU time and that of the children that it has waited for, or 0 if it has gone."""
    ticks = _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()[11:15]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def footprint(pid: int) -> Footprint:
    # A main thread that has exited shows no memory, though the other threads still hold it.
    for status in itertools.chain([f"/proc/{pid}/status"], _thread_files(pid, "status")):
        fields = {name: int(value) for name, value in _STATUS.findall(_read(status))}
        if b"VmHWM" in fields:
            return Footprint((fields[b"VmHWM"] + fields[b"VmPTE"]) * 1024, fields[b"Threads"])
    return Footprint(0, 0)


def is_asleep(pid: int, *, excuse_disk: bool) -> bool:
    """Whether no thread is running or runnable. With `excuse_disk`, waiting for the disk is not sleep."""
    awake = (b"R", b"D") if excuse_disk else (b"R",)
    states = (_read(path).rpartition(b")")[2][1:2] for path in _thread_files(pid, "stat"))
    return not any(state in awake for state in states)


def threads_on_host() -> int:
    return int(_read("/proc/loadavg").split()[3].partition(b"/")[2])


def folder_use(folder: Path, max_files: int) -> tuple[int, int]:
    """Returns the number of files and bytes in a flat folder. It stops one file past `max_files`."""
    files = size = 0
    with os.scandir(folder) as entries:
        for entry in itertools.islice(entries, max_files + 1):
            files += 1
            with contextlib.suppress(FileNotFoundError):
                size += entry.stat(follow_symlinks=False).st_size
    return files, size


def _thread_files(pid: int, name: str) -> Iterator[str]:
    for thread in os.listdir(f"/proc/{pid}/task"):
        yield f"/proc/{pid}/task/{thread}/{name}"


def _read(path: str) -> bytes:
    try:
        file = os.open(path, os.O_RDONLY)
        try:
            return os.read(file, 8192)
        finally:
            os.close(file)
    except (FileNotFoundError, ProcessLookupError):  # the thread has just ended
        return b""
