"""The files that every runtime needs from the operating system."""

import functools
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bots_sandbox import elf
from bots_sandbox.launch import Runtime
from bots_sandbox.workspace import Workspace

DEVICES = (Path("/dev/null"), Path("/dev/urandom"), Path("/dev/random"))
MAX_LINKS = 40


class HostFiles(NamedTuple):
    """The host's files that a run may use. It is the cache key for mounts, Landlock rules and templates."""

    runtime: Runtime
    inodes: tuple[int | None, ...]
    """The files' inode numbers, which change when an upgrade replaces a file."""


def host_files(runtime: Runtime, workspace: Workspace) -> HostFiles:
    """Adds the system's files to a runtime's, and leaves out a program's own executable."""
    loader, libraries = _system_files()
    executable = tuple(path for path in runtime.executable if not workspace.holds(path)) + loader
    readable = runtime.readable + libraries
    inodes = tuple(map(_inode, (*executable, *readable)))
    return HostFiles(Runtime(executable, readable, runtime.hidden), inodes)


def links_to(path: Path, depth: int = 0) -> Iterator[Path]:
    """Yields every symbolic link that is followed on the way to a path."""
    for step in (*reversed(path.parents), path):
        if step.is_symlink() and depth < MAX_LINKS:
            link = step.parent.resolve() / step.name
            yield link
            yield from links_to(link.parent / os.readlink(link), depth + 1)


def _inode(path: Path) -> int | None:
    try:
        return os.stat(str(path)).st_ino
    except OSError:
        return None


@functools.cache
def _system_files() -> tuple[tuple[Path, ...], tuple[Path, ...]]:
    """Returns the dynamic loader and the C library's folders, as this process has them."""
    with open(sys.executable, "rb") as interpreter:
        loader = elf.read_header(interpreter.read(4096)).loader
    mapped = {Path(path) for path in re.findall(r" (/.*)", Path("/proc/self/maps").read_text())}
    folders = {path.parent for path in mapped if re.match(r"libc[.-]|ld-musl", path.name)}
    # The loader's cache may name the folder by way of /lib.
    aliases = {Path("/", *folder.parts[2:]) for folder in folders if folder.is_relative_to("/usr")}
    libraries = [*folders, *(alias for alias in aliases if alias.resolve() in folders)]
    return (Path(loader),) if loader else (), (*libraries, Path("/etc/ld.so.cache"))
