"""The Landlock wall around files."""

import contextlib
import functools
import re
from pathlib import Path

from landlockpy import AccessFS, Ruleset, Scope

from bots_sandbox.errors import SandboxError
from bots_sandbox.languages.base import Runtime
from bots_sandbox.workspace import Workspace

_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
_WRITE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
# Plain files only: with no folders or links in it, scratch is safe to measure and to remove.
_SCRATCH = _READ | _WRITE | AccessFS.MAKE_REG | AccessFS.REMOVE_FILE


def build_wall(runtime: Runtime, workspace: Workspace) -> Ruleset:
    try:
        wall = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    except OSError as error:
        raise SandboxError(
            f"the kernel offers no Landlock ({error.strerror}); it needs Linux 5.13 or later, "
            "with landlock among its security modules"
        ) from error
    loader, system_libraries = _system_files()
    grants = [
        (AccessFS.READ_FILE | AccessFS.EXECUTE, [*runtime.executable, *loader]),
        (AccessFS.READ_FILE, [*runtime.readable, *system_libraries, Path("/dev/urandom")]),
        (AccessFS.READ_DIR, [*runtime.listable, *_folders(tuple(runtime.readable))]),
        (AccessFS.READ_FILE | _WRITE, [Path("/dev/null")]),
        (_READ, [workspace.program, workspace.library]),
        (_SCRATCH, [workspace.scratch]),
    ]
    for access, paths in grants:
        for path in paths:
            with contextlib.suppress(FileNotFoundError):
                wall.allow_path(path, access)
    return wall


@functools.cache
def _folders(paths: tuple[Path, ...]) -> list[Path]:
    return [path for path in paths if path.is_dir()]


@functools.cache
def _system_files() -> tuple[list[Path], list[Path]]:
    """The dynamic loader and where it finds libraries, learnt from this process's own mappings."""
    mapped = {Path(path) for path in re.findall(r" (/.*)", Path("/proc/self/maps").read_text())}
    loader = [path for path in mapped if path.name.startswith("ld-")]
    folders = [path.parent for path in mapped if re.match(r"libc[.-]|ld-musl", path.name)]
    return loader, [*folders, Path("/etc/ld.so.cache")]
