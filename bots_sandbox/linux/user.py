"""The unprivileged user that programs run as when root starts them."""

import functools
import os
import stat
from pathlib import Path

NOBODY = 65534


def is_root() -> bool:
    return os.geteuid() == 0


@functools.cache
def is_reachable(folder: Path) -> bool:
    """Whether a sandboxed program's user may pass through every folder on the way to this one."""
    return not is_root() or all(step.stat().st_mode & stat.S_IXOTH for step in (folder, *folder.parents))


class InheritedFolders:
    """Open descriptors of runtime folders that lie under a private folder, such as a pyenv in root's home.

    The program inherits them, and a path through /proc/self/fd skips the private folders above. Landlock
    still checks each file.
    """

    def __init__(self) -> None:
        self.folders: dict[int, str] = {}
        """Each folder's path, by its descriptor."""

    def expose(self, folder: Path) -> str:
        if is_reachable(folder):
            return str(folder)
        folder_fd = _open_folder(folder, folder.stat().st_ino)
        self.folders[folder_fd] = str(folder)
        return descriptor_path(folder_fd)


@functools.cache
def _open_folder(folder: Path, inodes: int) -> int:
    """Opens a folder and keeps it open, so that a template and all its copies reach it by the same path."""
    return os.open(folder, os.O_PATH)


def descriptor_path(descriptor: int) -> str:
    return f"/proc/self/fd/{descriptor}"
