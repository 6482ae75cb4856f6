"""The only things that a misbehaving program may aim at.

They are open to every user, so that nothing but the sandbox protects them.
"""

import contextlib
import ctypes
import os
import socket
import subprocess
import tempfile
from pathlib import Path

NOBODY = 65534


@contextlib.contextmanager
def make_canaries():
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="canary-", dir="/tmp")))
        folder.chmod(0o777)
        shared = stack.enter_context(tempfile.NamedTemporaryFile(prefix="canary-", dir="/dev/shm"))
        os.chmod(shared.name, 0o666)
        yield {
            "folder": str(folder),
            "file": _file(folder / "file"),
            "link": _link(folder / "link", folder / "file"),
            "shared_file": shared.name,
            "variable": "CANARY_SECRET",
            "segment": _segment(stack),
            **_listeners(stack, folder),
        }


def _file(path):
    path.write_text("secret")
    path.chmod(0o666)
    if os.geteuid() == 0:
        os.chown(path, NOBODY, NOBODY)
    return str(path)


def _link(path, target):
    path.symlink_to(target)
    return str(path)


@contextlib.contextmanager
def canary_process():
    user = {"user": NOBODY, "group": NOBODY} if os.geteuid() == 0 else {}
    with subprocess.Popen(["sleep", "60"], cwd="/", **user) as process:
        try:
            yield process.pid
        finally:
            process.kill()


def _segment(stack):
    libc = ctypes.CDLL(None)
    segment = libc.shmget(0, 4096, 0o666)
    assert segment >= 0
    stack.callback(libc.shmctl, segment, 0, None)
    return segment


def _listeners(stack, folder):
    addresses = {}
    for name, family, kind, address in (
        ("tcp", socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        ("udp", socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        ("unix", socket.AF_UNIX, socket.SOCK_STREAM, str(folder / "stream")),
        ("abstract", socket.AF_UNIX, socket.SOCK_DGRAM, f"\0{folder.name}"),
    ):
        listener = stack.enter_context(socket.socket(family, kind))
        listener.bind(address)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        addresses[name] = listener.getsockname() if family == socket.AF_INET else address
    os.chmod(addresses["unix"], 0o666)
    return addresses
