"""What a child does to itself between fork and exec."""

import contextlib
import ctypes
import os
import resource
import signal
from collections.abc import Callable, Collection
from pathlib import Path

import seccompy
from landlockpy import Ruleset

from bots_sandbox.errors import SandboxError
from bots_sandbox.limits import Limits
from bots_sandbox.linux.syscalls import syscall_filter
from bots_sandbox.linux.user import become_nobody, is_root

_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl
# RLIMIT_NPROC counts all of a user's threads, so it can only be a backstop behind the exact count.
_SPARE_THREADS = 1024


def die_with(parent: int, death_signal: int = signal.SIGKILL) -> None:
    """Has the kernel signal this process when the thread that started it ends."""
    _prctl(_PR_SET_PDEATHSIG, int(death_signal), 0, 0, 0)
    if os.getppid() != parent:
        os._exit(1)


def trusted_setup(limits: Limits) -> Callable[[], None]:
    """No sandbox, but the same memory limit, so that a program behaves at home as it will inside."""
    parent = os.getpid()

    def setup() -> None:
        _lower(resource.RLIMIT_DATA, limits.memory)
        die_with(parent)

    return setup


def sandbox_setup(limits: Limits, wall: Ruleset, inherited: Collection[int]) -> Callable[[], None]:
    if not seccompy.supported():
        raise SandboxError("the kernel offers no seccomp filters")
    parent, syscalls = os.getpid(), syscall_filter()
    threads_on_host = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    resource_limits = {
        resource.RLIMIT_DATA: limits.memory,
        resource.RLIMIT_CPU: limits.cpu_seconds,
        resource.RLIMIT_FSIZE: limits.scratch,
        resource.RLIMIT_NOFILE: limits.open_files,
        resource.RLIMIT_NPROC: threads_on_host + _SPARE_THREADS,
        resource.RLIMIT_STACK: 8 << 20,
        resource.RLIMIT_CORE: 0,
    }

    def setup() -> None:
        try:
            _close_on_exec(inherited)
            if is_root():
                become_nobody()
            die_with(parent)  # after the change of user, which would clear it
            wall.restrict()
            # Late, because this copy of the parent may already hold more than the limits allow.
            for kind, value in resource_limits.items():
                _lower(kind, value)
            syscalls.load()
        except Exception as error:
            os.write(2, repr(error).encode())  # subprocess passes on only that something failed
            raise

    return setup


def _close_on_exec(kept: Collection[int]) -> None:
    """subprocess would close them too, but it may need /proc for that, and Landlock comes first."""
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        if descriptor > 2 and descriptor not in kept:
            with contextlib.suppress(OSError):  # the listing's own descriptor is gone
                os.set_inheritable(descriptor, False)


def _lower(kind: int, value: int) -> None:
    ceiling = resource.getrlimit(kind)[1]
    if ceiling != resource.RLIM_INFINITY:
        value = min(value, ceiling)
    resource.setrlimit(kind, (value, value))
