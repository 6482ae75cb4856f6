"""A command to run, with the host's files that it needs."""

import enum
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bots_sandbox.limits import Limits
from bots_sandbox.workspace import Folders, Workspace


class Walls(enum.Flag):
    """The layers that keep a program from the host's files. NONE means that there is no sandbox at all."""

    NONE = 0
    LANDLOCK = 1
    BUBBLEWRAP = 2
    BOTH = LANDLOCK | BUBBLEWRAP


class Runtime(NamedTuple):
    """The host's files and folders that a command may use. Those that don't exist are ignored."""

    executable: tuple[Path, ...] = ()
    readable: tuple[Path, ...] = ()
    hidden: tuple[Path, ...] = ()
    """Folders that lie directly inside a readable one, and are left out of it."""


class Preload(NamedTuple):
    """What a template loads once, for all the programs that are forked from it."""

    modules: tuple[str, ...]
    packed: tuple[bytes, ...]
    """What `pack_modules` made."""


class Forking(NamedTuple):
    """The parts of a Python command, for running it as a copy of a template."""

    interpreter: tuple[str, ...]
    packages: tuple[str, ...]
    arguments: tuple[str, str]
    """The entry, and the function to call in it."""


class Launch(NamedTuple):
    command: list[str]
    environment: dict[str, str]
    runtime: Runtime
    homes: tuple[str, ...] = ()
    """The folders where the runtime is installed. They are removed from paths in logs."""
    out_of_memory: tuple[str, ...] = ()
    """What the runtime may print when an allocation fails."""
    starts_processes: bool = False
    """Whether it may start child processes. Only compilers do."""
    is_build_tool: bool = False
    """Whether it may also make folders in scratch, rename files there, and run what it has built there."""
    open_files: int = 0
    """How many files the runtime may keep open for itself, beyond the program's limit."""
    reserved: int = 0
    """Bytes of address space that the runtime reserves at start-up, but hardly uses."""
    forking: Forking | None = None


class Place(NamedTuple):
    """Where and how a command is about to run."""

    workspace: Workspace
    folders: Folders
    """The workspace, as the command will see it."""
    limits: Limits
    sandboxed: bool
    expose: Callable[[Path], str] = str
    """Gives the path by which the command can reach one of the host's folders."""

    def reach(self, file: Path) -> str:
        return str(Path(self.expose(file.parent), file.name))


Plan = Callable[[Place], Launch]
