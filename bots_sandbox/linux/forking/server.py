"""Runs in a template. It loads the modules, and then forks whenever the referee asks.

It is packed together with the two modules of ours that it imports, and sees no other.
"""

import _socket
import gc
import marshal
import os
import struct
import sys

from bots_sandbox.languages.python_launcher import FallbackFinder, PackedModules, run
from bots_sandbox.linux.entering import Confinement, apply_limits, close_all_but, isolate

FORK, STATUS, REAP = range(3)
REQUEST, REPLY = struct.Struct("ii"), struct.Struct("i")
"""A request is its kind and a copy's PID. A reply is a PID or an exit status."""
CONFINED = b"confined"
_DESCRIPTOR = struct.Struct("i")
_MAX_DESCRIPTORS, _MAX_CONFINEMENT_BYTES = 16, 1 << 17


def main(
    control: int, inherited: list[int], modules: list[str], packed: list[bytes], packages: list[str]
) -> None:
    fallback = FallbackFinder(packages, [])
    if not sys.flags.safe_path:
        del sys.path[0]  # the working folder, which -c put there
    sys.meta_path += [*map(PackedModules, packed), fallback]  # type: ignore[list-item]
    for name in modules:
        __import__(name)
    for name in [name for name in sys.modules if name.startswith("bots_sandbox")]:
        del sys.modules[name]
    compile("", "", "exec")  # the first call sets the compiler up
    gc.collect()
    gc.freeze()  # or a copy's collector would touch, and so copy, every page
    template = os.getpid()
    own_socket = _serve(_socket.socket(fileno=control))
    run(*_enter_sandbox(own_socket, inherited, template), fallback)


def _serve(control: _socket.socket) -> _socket.socket:
    """Answers the referee's requests until it exits. Returns only in a forked copy, with its socket."""
    control.send(REPLY.pack(0))
    while True:
        request, descriptors = _receive(control, REQUEST.size)
        kind, pid = REQUEST.unpack(request)
        if kind == FORK:
            if (pid := _fork()) == 0:
                control.close()
                return _socket.socket(fileno=descriptors[0])
            os.close(descriptors[0])
            control.send(REPLY.pack(pid))
        elif kind == STATUS:
            ended = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
            assert ended
            control.send(REPLY.pack(ended.si_status if ended.si_code == os.CLD_EXITED else -ended.si_status))
        else:
            os.waitpid(pid, 0)


def _fork() -> int:
    try:
        return os.fork()
    except OSError as error:
        return -(error.errno or 1)


def _enter_sandbox(own_socket: _socket.socket, inherited: list[int], template: int) -> tuple[str, str]:
    """Receives this copy's confinement and applies it. Returns the entry and the function to run."""
    os.setpgid(0, 0)
    if "numpy.random" in sys.modules:  # `random` sees to this itself
        sys.modules["numpy.random"].seed()
    message, descriptors = _receive(own_socket, _MAX_CONFINEMENT_BYTES)
    try:
        fields, environment, (entry, function) = marshal.loads(message)
        confinement = Confinement(*fields)
        confinement.descriptors.update(zip(confinement.descriptors, descriptors[3:], strict=True))
        for number, pipe in enumerate(descriptors[:3]):
            os.dup2(pipe, number)
        for name, value in environment.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
        isolate(confinement, template)
        close_all_but({*inherited, own_socket.fileno(), confinement.descriptors.get("handover", 0)})
        apply_limits(confinement)
        own_socket.send(CONFINED)
    except BaseException as error:
        own_socket.send(str(error).encode())
        os._exit(1)
    if not own_socket.recv(1):  # it comes once the referee has stopped this process
        os._exit(0)
    own_socket.close()
    return entry, function


def _receive(way: _socket.socket, size: int) -> tuple[bytes, list[int]]:
    """Reads a message and the descriptors that came with it. Ends the process if the referee is gone."""
    try:
        message, enclosed, _, _ = way.recvmsg(size, _socket.CMSG_LEN(_DESCRIPTOR.size * _MAX_DESCRIPTORS))
    except ConnectionError:
        message = b""
    if not message:
        os._exit(0)
    return message, [each for _, _, numbers in enclosed for (each,) in _DESCRIPTOR.iter_unpack(numbers)]
