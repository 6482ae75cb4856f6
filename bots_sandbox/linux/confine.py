"""What a child does to itself between fork and exec."""

import contextlib
import ctypes
import errno
import os
import resource
import signal
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

import seccompy

from bots_sandbox.errors import SandboxError
from bots_sandbox.launch import Launch
from bots_sandbox.limits import MIB, Limits
from bots_sandbox.linux.syscalls import allow_list, own_process_filter, seccomp_problem
from bots_sandbox.linux.user import become_nobody, is_root

_PR_SET_PDEATHSIG, _PR_SET_NO_NEW_PRIVS = 1, 38
_SET_FILTER, _INSTRUCTION_SIZE = 1, 8
_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _syscall = _libc.prctl, _libc.syscall
_prctl.argtypes = (ctypes.c_int, *[ctypes.c_ulong] * 4)
# RLIMIT_NPROC counts all of a user's threads, so it can only be a backstop behind the exact count.
_SPARE_THREADS = 1024
_LISTENER_TAKEN = (
    "Linux allows one seccomp listener, and another program holds it, as WSL2 does with mirrored networking "
    "and some container runtimes do. Install bubblewrap, which needs none, or on WSL2 set networkingMode=nat "
    "in .wslconfig"
)

Step = Callable[[], None]


def die_with(parent: int, death_signal: int = signal.SIGKILL) -> None:
    """Has the kernel signal this process when the thread that started it ends."""
    _prctl(_PR_SET_PDEATHSIG, int(death_signal), 0, 0, 0)
    if os.getppid() != parent:
        os._exit(1)


def trusted_setup(launch: Launch, limits: Limits) -> Step:
    """No sandbox, but the same memory limit, so that a program behaves at home as it will inside."""
    parent = os.getpid()

    def setup() -> None:
        _lower(resource.RLIMIT_DATA, _most_data(launch, limits))
        die_with(parent)

    return setup


def sandbox_setup(
    launch: Launch,
    limits: Limits,
    folder: Path,
    inherited: Collection[int],
    walls: Sequence[Step],
    hand_over: Step | None,
) -> Step:
    """The step ends in the program's own code: it never returns, unless by an exception."""
    if problem := seccomp_problem():
        raise SandboxError(problem)
    parent, key = os.getpid(), int.from_bytes(os.urandom(8))
    allowed = allow_list(launch.starts_processes)
    resource_limits = _resource_limits(launch, limits)
    execute = _executor(launch, key)

    def setup() -> None:
        try:
            _close_on_exec(inherited)
            for enter in walls:
                enter()
            os.chdir(folder)
            os.umask(0o077)
            if is_root():
                become_nobody()
            die_with(parent)  # after the change of user, which would clear it
            if not launch.starts_processes:
                load_filter(own_process_filter(os.getpid(), key))
            if hand_over:
                hand_over()
            # Late, because this copy of the parent may already hold more than the limits allow.
            for kind, value in resource_limits.items():
                _lower(kind, value)
            load_filter(allowed)
            execute()
        except Exception as error:
            os.write(2, str(error).encode())  # subprocess passes on only that something failed
            raise

    return setup


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def forgo_privileges() -> None:
    """For this thread and all that it starts. Landlock and seccomp both ask for it."""
    if _prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0):
        raise OSError(f"can't set no_new_privs: {os.strerror(ctypes.get_errno())}")


def load_filter(instructions: bytes, flags: int = 0) -> int:
    """Returns the listener's descriptor, if the flags ask for one."""
    forgo_privileges()
    program = _FilterProgram(len(instructions) // _INSTRUCTION_SIZE, instructions)
    number = ctypes.c_long(seccompy.syscall_nr("seccomp"))
    result: int = _syscall(number, _SET_FILTER, flags, ctypes.byref(program))
    if result < 0 and ctypes.get_errno() == errno.EBUSY:
        raise OSError(_LISTENER_TAKEN)
    if result < 0:
        raise OSError(f"can't load the seccomp filter: {os.strerror(ctypes.get_errno())}")
    return result


def _resource_limits(launch: Launch, limits: Limits) -> dict[int, int]:
    threads_on_host = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    # While RLIMIT_CPU is set, a process's CPU clock moves only at the kernel's ticks, 4 ms apart or so. A bot
    # that budgets by it would overshoot. So it is only for a compiler's helpers, which nobody measures.
    cpu = {resource.RLIMIT_CPU: limits.cpu_seconds} if launch.starts_processes else {}
    return cpu | {
        resource.RLIMIT_DATA: _most_data(launch, limits),
        resource.RLIMIT_FSIZE: limits.scratch,
        # A linker holds all its inputs open.
        resource.RLIMIT_NOFILE: limits.open_files + (limits.scratch_files if launch.starts_processes else 0),
        resource.RLIMIT_NPROC: threads_on_host + _SPARE_THREADS,
        resource.RLIMIT_STACK: 8 * MIB,
        resource.RLIMIT_CORE: 0,
    }


def _most_data(launch: Launch, limits: Limits) -> int:
    """Gives the kernel's limit on memory, which matters only between two measurements.

    A program is judged by the memory that it touches. The kernel also counts what is merely set aside, such
    as each thread's whole stack, so its limit is wider.
    """
    if launch.starts_processes:  # which are not measured
        return limits.memory
    return limits.memory + max(limits.memory, limits.threads * 8 * MIB) + launch.reserved


def _executor(launch: Launch, key: int) -> Step:
    """execve(2), with the key that the filter asks for in an argument that the kernel ignores."""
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


def _lower(kind: int, value: int) -> None:
    soft = hard = value
    if kind == resource.RLIMIT_CPU:
        hard += 1  # the second between the two ends a program with SIGXCPU, which names the cause
    ceiling = resource.getrlimit(kind)[1]
    if ceiling != resource.RLIM_INFINITY:
        soft, hard = min(soft, ceiling), min(hard, ceiling)
    resource.setrlimit(kind, (soft, hard))
