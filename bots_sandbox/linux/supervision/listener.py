"""Receives a program's system calls and answers them, by seccomp_unotify(2).

seccompy's own listener builds several ctypes objects for each call, and a start-up makes hundreds of calls.
"""

import contextlib
import fcntl
import os
import socket
import struct
from typing import NamedTuple

from bots_sandbox.errors import SandboxError

_RECEIVE, _SEND, _IS_VALID, _ADD_FILE, _SET_FLAGS = 0xC0502100, 0xC0182101, 0x40082102, 0x40182103, 0x40082104
_CALL, _ANSWER, _FILE = struct.Struct("=QI4xi12x4Q16x"), struct.Struct("=QqiI"), struct.Struct("=QIIII")
_NUMBER = struct.Struct("i")
_BLANK_CALL = bytes(_CALL.size)
_CONTINUE = _ON_THE_SAME_CORE = 1


class Call(NamedTuple):
    id: int
    thread: int
    number: int
    arguments: tuple[int, ...]


class Listener:
    """A seccomp listener. Its methods raise FileNotFoundError if a signal has interrupted the call."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        with contextlib.suppress(OSError):  # Linux 6.6 saves waking another core
            fcntl.ioctl(descriptor, _SET_FLAGS, _ON_THE_SAME_CORE)

    def receive(self) -> Call:
        fields = _CALL.unpack(fcntl.ioctl(self.descriptor, _RECEIVE, _BLANK_CALL))
        return Call(fields[0], fields[1], fields[2], fields[3:])

    def answer(self, call: Call, result: int | None) -> None:
        """Answers a call. A negative result is an errno, and None lets the kernel carry out the call."""
        if result is None:
            self._control(_SEND, _ANSWER.pack(call.id, 0, 0, _CONTINUE))
        else:
            self._control(_SEND, _ANSWER.pack(call.id, max(result, 0), min(result, 0), 0))

    def confirm(self, call: Call) -> None:
        """Checks that the call is still pending, which proves that its thread id has not been reused."""
        self._control(_IS_VALID, struct.pack("=Q", call.id))

    def give(self, call: Call, file: int, flags: int) -> int:
        """Copies an open file into the caller, and returns its number there."""
        return self._control(_ADD_FILE, _FILE.pack(call.id, 0, file, 0, flags & os.O_CLOEXEC))

    def _control(self, request: int, argument: bytes) -> int:
        while True:
            try:
                return int(fcntl.ioctl(self.descriptor, request, bytearray(argument)))
            except InterruptedError:
                continue


class Handover:
    """A socket pair over which the child sends us its listener.

    pidfd_getfd would be simpler, but Docker's default profile denies it.
    """

    def __init__(self) -> None:
        self._ours, self.theirs = socket.socketpair()

    def receive(self) -> Listener:
        flags = socket.MSG_CMSG_CLOEXEC | socket.MSG_DONTWAIT
        _, enclosed, _, _ = self._ours.recvmsg(1, socket.CMSG_LEN(_NUMBER.size), flags)
        if not enclosed:
            raise SandboxError("the referee has too many open files")
        return Listener(*_NUMBER.unpack(enclosed[0][2]))

    def close(self) -> None:
        self._ours.close()
        self.theirs.close()
