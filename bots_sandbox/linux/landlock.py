"""The Landlock wall: only the files granted here can be opened. `supervision` hides the others."""

import contextlib

from landlockpy import AccessFS, Ruleset, Scope

from bots_sandbox.errors import SandboxError
from bots_sandbox.launch import Runtime
from bots_sandbox.linux.system import DEVICES
from bots_sandbox.workspace import Workspace

_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
_WRITE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE


def landlock_rules(runtime: Runtime, workspace: Workspace) -> Ruleset:
    """A rule can only grant, so a runtime's hidden folders are left to the supervisor or to bubblewrap."""
    try:
        rules = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    except OSError as error:
        raise SandboxError(
            f"the kernel offers no Landlock ({error.strerror}), which needs Linux 5.13 or later "
            "with landlock among its security modules"
        ) from error
    folders = {path for path in (*runtime.readable, *runtime.executable) if path.is_dir()}
    grants = [
        (AccessFS.READ_FILE | AccessFS.EXECUTE, runtime.executable),
        (_READ, [path for path in runtime.readable if path in folders]),
        (AccessFS.READ_FILE, [path for path in runtime.readable if path not in folders]),
        (AccessFS.READ_DIR, [path for path in runtime.executable if path in folders]),
        (AccessFS.READ_FILE | _WRITE, DEVICES),
        (_READ, [workspace.program, workspace.library]),
        (_READ | _WRITE | AccessFS.MAKE_REG, [workspace.scratch]),
    ]
    for access, paths in grants:
        for path in paths:
            with contextlib.suppress(FileNotFoundError, PermissionError):
                rules.allow_path(path, access)
    return rules
