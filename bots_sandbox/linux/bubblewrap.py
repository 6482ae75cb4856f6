"""The bubblewrap wall: namespaces in which the host's files, network and IPC objects don't exist.

bubblewrap builds them around an idle `cat`, and the program joins them. Were the program started by
bubblewrap itself, Landlock could not be applied as well (it forbids mounting), and the program would not be
our own child, to be timed, stopped and reaped by its number.
"""

import contextlib
import ctypes
import functools
import json
import os
import select
import shutil
import signal
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from bots_sandbox.errors import SandboxError
from bots_sandbox.launch import Runtime
from bots_sandbox.linux.system import DEVICES
from bots_sandbox.linux.user import is_root
from bots_sandbox.workspace import Workspace

_MOUNT, _UTS, _IPC, _USER, _NETWORK = 0x20000, 0x4000000, 0x8000000, 0x10000000, 0x40000000
_PATIENCE_SECONDS = 60
_MOST_LINKS = 40
_libc = ctypes.CDLL(None, use_errno=True)


class Namespaces:
    """They are being built from the moment this is made, and last as long as a process is in them."""

    def __init__(self, runtime: Runtime, workspace: Workspace, executable: str) -> None:
        bubblewrap, holder = shutil.which("bwrap"), shutil.which("cat", path=os.defpath)
        if bubblewrap is None or holder is None:
            raise SandboxError("bubblewrap is not installed (Debian and Ubuntu: apt install bubblewrap)")
        # Root needs no user namespace, and must stay root to mount a runtime from its own home.
        self._kinds = _MOUNT | _UTS | _IPC | _NETWORK | (0 if is_root() else _USER)
        command = [bubblewrap, "--unshare-ipc", "--unshare-net", "--unshare-uts", "--hostname", "sandbox"]
        command += ["--cap-drop", "ALL"] if is_root() else ["--unshare-user", "--disable-userns"]
        command += ["--new-session", "--die-with-parent", "--info-fd", "2"]
        # A program's own executable is mounted with its other files.
        host_files = tuple(path for path in runtime.executable if not path.is_relative_to(workspace.root))
        command += _runtime_mounts(runtime._replace(executable=(*host_files, Path(holder))))
        command += _workspace_mounts(workspace)
        # There is no /proc, but Java and the dynamic loader find their own files by this link.
        command += _mount("--symlink", Path("/proc/self/exe"), executable)
        command += ["--remount-ro", "/", holder]
        self._process_descriptor = -1
        self._popen = subprocess.Popen(
            command, env={}, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0
        )

    def await_ready(self) -> None:
        """`cat` can echo only once every mount is in place."""
        stdin, stdout, stderr = self._popen.stdin, self._popen.stdout, self._popen.stderr
        assert stdin and stdout and stderr  # noqa: PT018
        with contextlib.suppress(BrokenPipeError):
            stdin.write(b"?")
        answer = select.poll()
        answer.register(stdout, select.POLLIN)
        if not answer.poll(_PATIENCE_SECONDS * 1000):
            self._popen.kill()
            raise SandboxError("bubblewrap did not start in time")
        if not stdout.read(1):
            reason = stderr.read().decode(errors="replace").rpartition("}\n")[2].strip()
            raise SandboxError(
                f"bubblewrap can't run ({reason}); it must be version 0.8 or later and be allowed to make "
                "namespaces, which Docker's default profile and Ubuntu's AppArmor forbid"
            )
        report, _ = json.JSONDecoder().raw_decode(stderr.read(4096).decode())
        self._process_descriptor = os.pidfd_open(report["child-pid"])

    def join(self) -> None:
        """For the child to call."""
        if _libc.setns(self._process_descriptor, self._kinds):
            raise OSError(ctypes.get_errno(), "can't join bubblewrap's namespaces")

    def close(self) -> None:
        if self._process_descriptor >= 0:
            # Closing its input would not do: a fork by another thread may hold that pipe open.
            with contextlib.suppress(ProcessLookupError):
                signal.pidfd_send_signal(self._process_descriptor, signal.SIGKILL)
            os.close(self._process_descriptor)
        with self._popen:  # closes the pipes, and waits
            pass


def _workspace_mounts(workspace: Workspace) -> list[str]:
    mounts = ["--dir", str(workspace.program.parent)]
    for option, folder in (
        ("--ro-bind", workspace.program),
        ("--ro-bind", workspace.library),
        ("--bind", workspace.scratch),
    ):
        mounts += [option, str(folder), str(folder)]
    return mounts


@functools.cache
def _runtime_mounts(runtime: Runtime) -> list[str]:
    """Everything appears at the path that it has on the host, with the links that lead to it."""
    wanted = [path for path in (*runtime.executable, *runtime.readable) if os.access(path, os.F_OK)]
    hidden = [path for path in runtime.hidden if path.is_dir()]
    real = {path.resolve() for path in wanted}
    unmasked = [path for path in real if _is_below(path, hidden)]
    outermost = sorted(path for path in real if not _is_below(path, real))
    links = {link for path in wanted for link in _links_to(path) if not _is_below(link, real)}

    mounts = []
    for path in outermost:
        mounts += _mount("--ro-bind", path)
    for folder in hidden:
        mounts += ["--tmpfs", str(folder)]
    for path in unmasked:
        mounts += _mount("--ro-bind", path)
    for folder in hidden:
        mounts += ["--remount-ro", str(folder)]
    for link in sorted(links):
        mounts += _mount("--symlink", link, os.readlink(link))
    for device in DEVICES:
        mounts += _mount("--dev-bind", device)
    return mounts


def _mount(option: str, path: Path, source: str | None = None) -> list[str]:
    # Left to itself, bubblewrap would make the folders above a mount for their owner only.
    return ["--dir", str(path.parent), option, source or str(path), str(path)]


def _is_below(path: Path, folders: Iterable[Path]) -> bool:
    return not set(path.parents).isdisjoint(folders)


def _links_to(path: Path, depth: int = 0) -> Iterator[Path]:
    for step in (*reversed(path.parents), path):
        if step.is_symlink() and depth < _MOST_LINKS:
            link = step.parent.resolve() / step.name
            yield link
            yield from _links_to(link.parent / os.readlink(link), depth + 1)
