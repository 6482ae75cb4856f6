"""Works out how a process must be confined, and applies that between fork and exec."""

import contextlib
import ctypes
import os
import resource
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

import seccompy

from bots_sandbox.errors import SandboxError
from bots_sandbox.launch import Launch, Place
from bots_sandbox.limits import MIB, Limits
from bots_sandbox.linux import measuring
from bots_sandbox.linux.entering import Confinement, apply_limits, isolate
from bots_sandbox.linux.syscalls import allow_list, own_process_filter, seccomp_problem
from bots_sandbox.linux.user import NOBODY, is_root

STACK = 8 * MIB
_syscall = ctypes.CDLL(None, use_errno=True).syscall
# RLIMIT_NPROC counts all of a user's threads, so it is only a backstop for our own count of the program's.
_SPARE_THREADS = 1024
# Fewer, so that a build script which forks without end leaves the bots beside it room for their threads.
_MAX_LINKERS_INPUTS = 1024
_SPARE_THREADS_FOR_BUILD_TOOL = 384

Step = Callable[[], None]


def confinement_for(launch: Launch, place: Place) -> Confinement:
    """Returns a process's resource limits, user and seccomp filter.

    The caller adds Landlock and bubblewrap. Without a sandbox, only memory is limited, to the same amount as
    inside one.
    """
    folder = bytes(place.folders.program)
    if not place.sandboxed:
        return Confinement(folder, {resource.RLIMIT_DATA: _data_limit(launch, place.limits)}, {})
    if problem := seccomp_problem():
        raise SandboxError(problem)
    return Confinement(
        folder,
        _resource_limits(launch, place.limits),
        {},
        user=NOBODY if is_root() else None,
        allow_list=allow_list(launch.starts_processes, launch.is_build_tool),
    )


def between_fork_and_exec(launch: Launch, confinement: Confinement, inherited: Collection[int]) -> Step:
    """Returns the `preexec_fn` with which a child confines itself.

    In a sandbox the function also calls execve itself, and so never returns.
    """
    parent, key = os.getpid(), int.from_bytes(os.urandom(8))
    execute = _executor(launch, key)

    def setup() -> None:
        try:
            _close_on_exec(inherited)
            isolate(confinement, parent)
            is_alone = confinement.allow_list and not launch.starts_processes
            apply_limits(
                confinement._replace(own_filter=own_process_filter(os.getpid(), key))
                if is_alone
                else confinement
            )
            if confinement.allow_list:
                execute()
        except Exception as error:
            os.write(2, str(error).encode())  # subprocess passes on only that something failed
            raise

    return setup


def _resource_limits(launch: Launch, limits: Limits) -> dict[int, int]:
    spare_threads = _SPARE_THREADS_FOR_BUILD_TOOL if launch.is_build_tool else _SPARE_THREADS
    # While RLIMIT_CPU is set, a process's CPU clock moves only at the kernel's ticks, 4 ms apart or so. A bot
    # that budgets by it would overshoot. So it is only for a compiler's helpers, which nobody measures.
    cpu = {resource.RLIMIT_CPU: limits.cpu_seconds} if launch.starts_processes else {}
    linkers_inputs = _MAX_LINKERS_INPUTS if launch.starts_processes else 0  # it holds them all open
    return cpu | {
        resource.RLIMIT_DATA: _data_limit(launch, limits),
        resource.RLIMIT_FSIZE: limits.scratch,
        resource.RLIMIT_NOFILE: limits.open_files + launch.open_files + linkers_inputs,
        resource.RLIMIT_NPROC: measuring.threads_on_host() + spare_threads,
        resource.RLIMIT_STACK: STACK,
        resource.RLIMIT_CORE: 0,
    }


def _data_limit(launch: Launch, limits: Limits) -> int:
    """Returns the value for RLIMIT_DATA, a backstop that matters only between two measurements.

    A program is judged by the memory that it touches. The kernel also counts memory that is only reserved,
    such as each thread's whole stack, so its limit must be higher.
    """
    if launch.starts_processes:  # which are measured seldom, or not at all
        return limits.memory
    return limits.memory + max(limits.memory, limits.threads * STACK) + launch.reserved


def _executor(launch: Launch, key: int) -> Step:
    """Returns a function that calls execve(2) with the key that the seccomp filter requires.

    The key goes in a fourth argument, which the kernel ignores.
    """
    variables = (f"{name}={value}" for name, value in launch.environment.items())
    number, path = seccompy.syscall_nr("execve"), os.fsencode(launch.command[0])
    arguments = (path, _strings(launch.command), _strings(variables), ctypes.c_uint64(key))

    def execute() -> None:
        _syscall(ctypes.c_long(number), *arguments)
        raise OSError(f"can't start {Path(launch.command[0]).name}: {os.strerror(ctypes.get_errno())}")

    return execute


def _strings(items: Iterable[str]) -> "ctypes.Array[ctypes.c_char_p]":
    encoded = [*map(os.fsencode, items), None]
    return (ctypes.c_char_p * len(encoded))(*encoded)


def _close_on_exec(kept: Collection[int]) -> None:
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        if descriptor > 2 and descriptor not in kept:
            with contextlib.suppress(OSError):  # the listing's own descriptor is gone
                os.set_inheritable(descriptor, False)
