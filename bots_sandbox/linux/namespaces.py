"""The system calls for entering namespaces, which Python 3.11 does not wrap."""

import ctypes
import os
from pathlib import Path

MOUNTS, IPC = 0x20000, 0x8000000

_OPEN_TREE, _MOVE_MOUNT = ctypes.c_long(428), ctypes.c_long(429)  # the same on every processor
_HERE = -100
_CLONE_TREE, _FROM_DESCRIPTOR = 1, 4
_REMOUNT_BIND = 0x20 | 0x1000

_libc = ctypes.CDLL(None, use_errno=True)
_setns, _unshare, _mount, _syscall = _libc.setns, _libc.unshare, _libc.mount, _libc.syscall


def join(namespace: int) -> None:
    _checked("setns", _setns(namespace, 0))


def unshare(kinds: int) -> None:
    _checked("unshare", _unshare(kinds))


def copy_mount(folder: Path) -> int:
    """A descriptor by which the folder can be carried into another namespace."""
    return _checked("open_tree", _syscall(_OPEN_TREE, _HERE, bytes(folder), _CLONE_TREE | os.O_CLOEXEC))


def attach_mount(copy: int, folder: Path, *, writable: bool) -> None:
    _checked("move_mount", _syscall(_MOVE_MOUNT, copy, b"", _HERE, bytes(folder), _FROM_DESCRIPTOR))
    flags = _REMOUNT_BIND | os.ST_NOSUID | os.ST_NODEV | (os.ST_NOEXEC if writable else os.ST_RDONLY)
    flags |= os.fstatvfs(copy).f_flag & os.ST_NOEXEC  # what the host forbids can't be allowed here
    _checked("mount", _mount(None, bytes(folder), None, ctypes.c_ulong(flags), None))


def _checked(call: str, result: int) -> int:
    if result < 0:
        raise OSError(
            f"{call} failed on the way into bubblewrap's namespaces: {os.strerror(ctypes.get_errno())}"
        )
    return result
