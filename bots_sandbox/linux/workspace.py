"""A workspace that another user can reach, and that is cleared away even if its owner was killed."""

import contextlib
import fcntl
import functools
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from bots_sandbox.linux.user import NOBODY, is_reachable, is_root
from bots_sandbox.workspace import PREFIX, Workspace

# A new workspace is locked and then marked. An unmarked one may be just starting, so it gets a grace period.
_MARK = "locked"
_GRACE_SECONDS = 5


class LinuxWorkspace(Workspace):
    def __init__(self) -> None:
        super().__init__(_parent())
        self._lock = os.open(self.root, os.O_RDONLY)
        fcntl.flock(self._lock, fcntl.LOCK_EX)
        os.close(os.open(_MARK, os.O_CREAT, 0o600, dir_fd=self._lock))
        if is_root():
            os.chown(self.root, -1, NOBODY)
            self.root.chmod(0o710)

    def remove(self) -> None:
        _remove_tree(self.root)
        os.close(self._lock)


def remove_abandoned_workspaces() -> None:
    for root in _parent().glob(f"{PREFIX}*"):
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            lock = os.open(root, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            stack.callback(os.close, lock)
            status = os.fstat(lock)
            was_locked = (root / _MARK).exists() or time.time() - status.st_mtime > _GRACE_SECONDS
            if status.st_uid == os.geteuid() and was_locked:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                _remove_tree(root)


def _remove_tree(root: Path) -> None:
    with contextlib.suppress(RecursionError):
        shutil.rmtree(root, ignore_errors=True)
    if root.exists():  # a build script can nest folders deeper than Python can follow
        subprocess.run(["rm", "-rf", "--", root], env={"PATH": os.defpath}, capture_output=True, check=False)


def _parent() -> Path:
    return _reachable(tempfile.gettempdir())


@functools.cache
def _reachable(folder: str) -> Path:
    usual = Path(folder).resolve()
    return usual if is_reachable(usual) else Path("/tmp")
