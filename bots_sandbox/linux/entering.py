"""The system calls by which a new process confines itself, before any of the program's code runs.

A template loads this module on its own, so it imports only the standard library.
"""

import _socket
import ctypes
import errno
import os
import resource
import signal
import struct
from typing import NamedTuple

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_NO_NEW_PRIVS = 1, 4, 38
_MOUNTS, _IPC = 0x20000, 0x8000000
# These four have the same numbers on every processor.
_OPEN_TREE, _MOVE_MOUNT, _CLOSE_RANGE, _LANDLOCK_RESTRICT_SELF = map(ctypes.c_long, (428, 429, 436, 446))
_SECCOMP = ctypes.c_long(317 if os.uname().machine == "x86_64" else 277)
_AT_FDCWD = -100
_CLONE_TREE, _FROM_DESCRIPTOR = 1, 4
_REMOUNT_BIND = 0x20 | 0x1000
_SET_FILTER, _INSTRUCTION_SIZE = 1, 8
_OWN_CAPABILITIES, _NO_CAPABILITIES = struct.pack("Ii", 0x20080522, 0), bytes(24)
_LISTENER_TAKEN = (
    "Linux allows one seccomp listener, and another program holds it, as WSL2 does with mirrored networking "
    "and some container runtimes do. Install bubblewrap, which needs none, or on WSL2 set networkingMode=nat "
    "in .wslconfig"
)

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _syscall, _capset = _libc.prctl, _libc.syscall, _libc.capset
_setns, _unshare, _mount = _libc.setns, _libc.unshare, _libc.mount
_prctl.argtypes = (ctypes.c_int, *[ctypes.c_ulong] * 4)


class Confinement(NamedTuple):
    """How a process is to be confined. It is plain data, so that it can be sent to a forked process."""

    folder: bytes
    """Its working folder, as it will see it."""
    resource_limits: dict[int, int]
    descriptors: dict[str, int]
    """Any of bubblewrap's namespaces, Landlock's `rules`, and the supervisor's `handover` socket."""
    mounts: tuple[tuple[bytes, bytes, int], ...] = ()
    """For each folder to mount: its source, its target, and what to forbid: ST_RDONLY, ST_NOEXEC or 0."""
    user: int | None = None
    own_filter: bytes = b""
    handing_filter: tuple[bytes, int] = (b"", 0)
    """The seccomp filter that sends calls to the supervisor, and the flags to load it with."""
    allow_list: bytes = b""
    """The seccomp filter of allowed system calls. Empty if there is no sandbox."""


def isolate(confinement: Confinement, parent: int) -> None:
    """Enters the namespaces, applies Landlock, switches user and drops all capabilities."""
    if "mnt" in confinement.descriptors:
        _enter_namespaces(confinement)
    if "rules" in confinement.descriptors:
        restrict_thread(confinement.descriptors["rules"])
    os.chdir(confinement.folder)
    if confinement.user is not None:
        os.setgroups([])
        os.setresgid(confinement.user, confinement.user, confinement.user)
        os.setresuid(confinement.user, confinement.user, confinement.user)
    if confinement.allow_list:
        os.umask(0o077)
        # execve would do these two, but a program that is forked from a template never calls it.
        _checked("capset", _capset(_OWN_CAPABILITIES, _NO_CAPABILITIES))
        _prctl(_PR_SET_DUMPABLE, 1, 0, 0, 0)
    die_with(parent)  # after the change of user, which would clear it


def apply_limits(confinement: Confinement) -> None:
    """Sets the resource limits and loads the seccomp filters.

    After this, any call that names a path blocks until the supervisor is listening.
    """
    if confinement.own_filter:
        load_filter(confinement.own_filter)
    if "handover" in confinement.descriptors:
        _hand_over(load_filter(*confinement.handing_filter), confinement.descriptors["handover"])
    # Set late, because a fork of the referee may already use more than the limits allow.
    for kind, value in confinement.resource_limits.items():
        lower_limit(kind, value)
    if confinement.allow_list:
        load_filter(confinement.allow_list)


def close_all_but(kept: set[int]) -> None:
    """Closes every descriptor except these and the three pipes."""
    first = 3
    for descriptor in [*sorted(kept), os.sysconf("SC_OPEN_MAX")]:
        # os.closerange may try every number up to the limit, so it is only a fallback for Linux before 5.9.
        if first < descriptor and _syscall(_CLOSE_RANGE, first, descriptor - 1, 0):
            os.closerange(first, descriptor)
        first = max(first, descriptor + 1)


def die_with(parent: int, death_signal: int = signal.SIGKILL) -> None:
    """Has the kernel signal this process when the thread that started it ends."""
    _prctl(_PR_SET_PDEATHSIG, int(death_signal), 0, 0, 0)
    if os.getppid() != parent:
        os._exit(1)


def lower_limit(kind: int, value: int) -> None:
    soft = hard = value
    if kind == resource.RLIMIT_CPU:
        hard += 1  # the second between the two ends a program with SIGXCPU, which names the cause
    ceiling = resource.getrlimit(kind)[1]
    if ceiling != resource.RLIM_INFINITY:
        soft, hard = min(soft, ceiling), min(hard, ceiling)
    resource.setrlimit(kind, (soft, hard))


def restrict_thread(landlock_rules: int) -> None:
    """Applies Landlock. Unlike `Ruleset.restrict`, this can be done by one thread after another."""
    _forgo_privileges()
    _checked("landlock_restrict_self", _syscall(_LANDLOCK_RESTRICT_SELF, landlock_rules, 0))


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def load_filter(instructions: bytes, flags: int = 0) -> int:
    """Loads a seccomp filter. Returns the listener's descriptor, if the flags ask for one."""
    _forgo_privileges()
    program = _FilterProgram(len(instructions) // _INSTRUCTION_SIZE, instructions)
    result = _syscall(_SECCOMP, _SET_FILTER, flags, ctypes.byref(program))
    if result < 0 and ctypes.get_errno() == errno.EBUSY:
        raise OSError(_LISTENER_TAKEN)
    return _checked("seccomp", result)


def _hand_over(listener: int, handover: int) -> None:
    """Sends the seccomp listener to the supervisor, and closes it so the program can't answer itself."""
    way = _socket.socket(fileno=handover)
    way.sendmsg([b"!"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack("i", listener))])
    way.close()
    os.close(listener)


def _enter_namespaces(confinement: Confinement) -> None:
    """Joins a runtime's namespaces, makes a private copy of them, and mounts the workspace there."""
    spaces = confinement.descriptors
    if "user" in spaces:
        _checked("setns", _setns(spaces["user"], 0))
        _checked("unshare", _unshare(_MOUNTS))  # only a mount of its own can be copied
    copies = [
        _checked("open_tree", _syscall(_OPEN_TREE, _AT_FDCWD, source, _CLONE_TREE | os.O_CLOEXEC))
        for source, _, _ in confinement.mounts
    ]
    for kind in ("net", "uts", "mnt"):
        _checked("setns", _setns(spaces[kind], 0))
    _checked("unshare", _unshare(_MOUNTS | _IPC))
    for copy, (_, target, forbidden) in zip(copies, confinement.mounts, strict=True):
        _checked("move_mount", _syscall(_MOVE_MOUNT, copy, b"", _AT_FDCWD, target, _FROM_DESCRIPTOR))
        flags = _REMOUNT_BIND | os.ST_NOSUID | os.ST_NODEV | forbidden
        flags |= os.fstatvfs(copy).f_flag & os.ST_NOEXEC  # what the host forbids can't be allowed here
        _checked("mount", _mount(None, target, None, ctypes.c_ulong(flags), None))


def _forgo_privileges() -> None:
    """Sets no_new_privs for this thread and all that it starts. Landlock and seccomp both ask for it."""
    _checked("prctl", _prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))


def _checked(call: str, result: int) -> int:
    if result < 0:
        raise OSError(f"{call} failed: {os.strerror(ctypes.get_errno())}")
    return result
