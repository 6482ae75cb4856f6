"""The bubblewrap wall: namespaces in which the host's files, network and IPC objects don't exist.

bubblewrap builds the namespaces once for each runtime, around a short-lived `cat`. Each program then enters a
private copy, and mounts its three folders there. If bubblewrap started the program itself, Landlock could not
be applied too (it forbids mounting), the program would not be our own child to time and stop by its PID, and
every start would repeat all the mounts.
"""

import contextlib
import functools
import json
import os
import select
import shutil
import subprocess
import weakref
from pathlib import Path

from bots_sandbox.errors import SandboxError
from bots_sandbox.launch import Launch
from bots_sandbox.linux.entering import Confinement
from bots_sandbox.linux.mounts import mount_options, runtime_mounts
from bots_sandbox.linux.system import HostFiles
from bots_sandbox.linux.user import is_root
from bots_sandbox.workspace import Folders, Workspace

INSIDE = Folders(Path("/sandbox/bot"), Path("/sandbox/lib"), Path("/sandbox/scratch"))
_TIMEOUT_SECONDS = 60


class Namespaces:
    """Namespaces that hold one runtime, read-only, and nothing else. They last as long as this object."""

    def __init__(self, pid: int) -> None:
        self._spaces: dict[str, int] = {}
        # Root needs no user namespace, and must stay root to mount a runtime from its own home.
        for kind in ("mnt", "net", "uts") if is_root() else ("mnt", "net", "uts", "user"):
            self._spaces[kind] = os.open(f"/proc/{pid}/ns/{kind}", os.O_RDONLY)
            weakref.finalize(self, os.close, self._spaces[kind]).atexit = False

    def add_to(self, confinement: Confinement, workspace: Workspace, launch: Launch) -> Confinement:
        """Returns the confinement, extended to enter a copy of these namespaces and mount the workspace."""
        in_scratch = 0 if launch.is_build_tool else os.ST_NOEXEC
        mounts = tuple(
            (bytes(folder), bytes(inside), in_scratch if inside is INSIDE.scratch else os.ST_RDONLY)
            for folder, inside in zip(workspace.folders, INSIDE, strict=True)
        )
        return confinement._replace(descriptors=confinement.descriptors | self._spaces, mounts=mounts)


def namespaces_for(host: HostFiles, executable: str) -> Namespaces:
    bubblewrap, holder = _tools(os.environ.get("PATH"))
    if bubblewrap is None or holder is None:
        _tools.cache_clear()
        raise SandboxError("bubblewrap is not installed (Debian and Ubuntu: apt install bubblewrap)")
    return _build(bubblewrap, holder, host, executable, os.getpid())


@functools.lru_cache(maxsize=4)
def _tools(search_path: str | None) -> tuple[str | None, str | None]:
    return shutil.which("bwrap", path=search_path), shutil.which("cat", path=os.defpath)


@functools.lru_cache(maxsize=32)
def _build(bubblewrap: str, holder: str, host: HostFiles, executable: str, owner: int) -> Namespaces:
    """Builds a runtime's namespaces.

    The result is cached for each process. An upgrade of the runtime changes `host`, and so builds them again:
    the old mounts would still show the old files.
    """
    runtime = host.runtime._replace(executable=(*host.runtime.executable, Path(holder)))
    command = [bubblewrap, "--unshare-net", "--unshare-uts", "--hostname", "sandbox"]
    command += ["--cap-drop", "ALL"] if is_root() else ["--unshare-user"]
    command += ["--new-session", "--die-with-parent", "--info-fd", "2", *runtime_mounts(runtime)]
    for folder in INSIDE:
        command += ["--dir", str(folder)]
    # There is no /proc, but Java and the dynamic loader find their own files by this link.
    command += mount_options("--symlink", Path("/proc/self/exe"), executable)
    command += ["--remount-ro", "/", holder]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env={}, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0) as builder:
        try:
            return Namespaces(_await_holder(builder))
        finally:
            builder.kill()  # which ends `cat` too


def _await_holder(builder: subprocess.Popen[bytes]) -> int:
    """Returns the PID of `cat` once it has echoed a byte, which shows that every mount is in place."""
    stdin, stdout, stderr = builder.stdin, builder.stdout, builder.stderr
    assert stdin and stdout and stderr  # noqa: PT018
    with contextlib.suppress(BrokenPipeError):
        stdin.write(b"?")
    answer = select.poll()
    answer.register(stdout, select.POLLIN)
    if not answer.poll(_TIMEOUT_SECONDS * 1000):
        raise SandboxError("bubblewrap did not start in time")
    if not stdout.read(1):
        reason = stderr.read().decode(errors="replace").rpartition("}\n")[2].strip()
        raise SandboxError(
            f"bubblewrap can't run ({reason}); it must be allowed to make namespaces, "
            "which Docker's default profile and Ubuntu's AppArmor forbid"
        )
    report = stderr.read(65536).decode(errors="replace")
    return int(json.JSONDecoder().raw_decode(report, report.find("{"))[0]["child-pid"])
