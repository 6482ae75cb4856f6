"""Turns a runtime's files into options for bubblewrap."""

import os
from collections.abc import Iterable
from pathlib import Path

from bots_sandbox.launch import Runtime
from bots_sandbox.linux.system import DEVICES, links_to


def runtime_mounts(runtime: Runtime) -> list[str]:
    """Returns the options that mount a runtime's files, and the links to them, at their host paths."""
    wanted = [path for path in (*runtime.executable, *runtime.readable) if os.access(path, os.F_OK)]
    hidden = [path for path in runtime.hidden if path.is_dir()]
    real = {path.resolve() for path in wanted}
    unmasked = [path for path in real if _is_below(path, hidden)]
    outermost = sorted(path for path in real if not _is_below(path, real))
    links = {link for path in wanted for link in links_to(path) if not _is_below(link, real)}

    mounts = []
    for path in outermost:
        mounts += mount_options("--ro-bind", path)
    for folder in hidden:
        mounts += ["--tmpfs", str(folder)]
    for path in unmasked:
        mounts += mount_options("--ro-bind", path)
    for folder in hidden:
        mounts += ["--remount-ro", str(folder)]
    for link in sorted(links):
        mounts += mount_options("--symlink", link, os.readlink(link))
    for device in DEVICES:
        mounts += mount_options("--dev-bind", device)
    return mounts


def mount_options(option: str, path: Path, source: str | None = None) -> list[str]:
    # Left to itself, bubblewrap would make the folders above a mount for their owner only.
    return ["--dir", str(path.parent), option, source or str(path), str(path)]


def _is_below(path: Path, folders: Iterable[Path]) -> bool:
    return not set(path.parents).isdisjoint(folders)
