"""The pidfd system calls. Python has them too, but not in builds for old systems, such as conda's."""

import ctypes
import os

_SEND_SIGNAL, _OPEN = map(ctypes.c_long, (424, 434))  # the same on every processor
_syscall = ctypes.CDLL(None, use_errno=True).syscall


def open_process(pid: int) -> int:
    return _checked(_syscall(_OPEN, pid, 0))


def send_signal(descriptor: int, number: int) -> None:
    _checked(_syscall(_SEND_SIGNAL, descriptor, number, None, 0))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(error := ctypes.get_errno(), os.strerror(error))
    return result
