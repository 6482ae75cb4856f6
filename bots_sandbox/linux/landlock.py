"""The Landlock wall: only the files granted here can be opened. `supervision` hides the others."""

import contextlib
import ctypes
import functools
import os
import struct
import weakref

from landlockpy import AccessFS, Ruleset, Scope

from bots_sandbox.errors import SandboxError
from bots_sandbox.launch import Launch
from bots_sandbox.linux.system import DEVICES, HostFiles
from bots_sandbox.workspace import Workspace

_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
_WRITE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
_RUN = AccessFS.READ_FILE | AccessFS.EXECUTE
_READ_AND_WRITE = _READ | _WRITE | AccessFS.MAKE_REG
_RENAME = AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR | AccessFS.REFER
_BUILD = _READ_AND_WRITE | _RUN | _RENAME | AccessFS.MAKE_DIR
_ADD_RULE, _PATH_BENEATH = ctypes.c_long(445), 1  # the same on every processor
_syscall = ctypes.CDLL(None, use_errno=True).syscall


def landlock_rules(launch: Launch, host: HostFiles, workspace: Workspace) -> Ruleset:
    """Builds the Landlock ruleset for one run.

    Rules can only grant access, so a runtime's hidden folders are left to the supervisor or to bubblewrap.
    """
    try:
        rules = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    except OSError as error:
        raise SandboxError(
            f"the kernel offers no Landlock ({error.strerror}), which needs Linux 5.13 or later "
            "with landlock among its security modules"
        ) from error
    in_scratch = _BUILD & rules.handled_fs if launch.is_build_tool else _READ_AND_WRITE
    own = [(workspace.program, _READ), (workspace.library, _READ), (workspace.scratch, in_scratch)]
    own += [(path, _RUN) for path in launch.runtime.executable if workspace.holds(path)]
    for path, access in own:
        with contextlib.suppress(FileNotFoundError):
            rules.allow_path(path, access)
    ruleset = rules.fileno()
    granted = _runtime_rules(host, rules.handled_fs)  # its descriptors close once nothing refers to it
    for rule in granted.packed:
        if _syscall(_ADD_RULE, ruleset, _PATH_BENEATH, rule, 0):
            raise SandboxError(f"Landlock refuses a rule: {os.strerror(ctypes.get_errno())}")
    return rules


class _RuntimeRules:
    """The rules for a runtime's files, packed as the kernel takes them. Every run needs the same ones."""

    def __init__(self, host: HostFiles, handled: AccessFS) -> None:
        grants = [(path, _RUN | _READ if path.is_dir() else _RUN) for path in host.runtime.executable]
        grants += [(path, _READ if path.is_dir() else AccessFS.READ_FILE) for path in host.runtime.readable]
        grants += [(path, AccessFS.READ_FILE | _WRITE) for path in DEVICES]
        self.packed = []
        # A library has several names, and needs one rule.
        for path, access in {(os.path.realpath(path), access) for path, access in grants}:
            with contextlib.suppress(FileNotFoundError, PermissionError):
                file = os.open(path, os.O_PATH)
                weakref.finalize(self, os.close, file).atexit = False
                self.packed.append(struct.pack("=Qi", access & handled, file))


_runtime_rules = functools.lru_cache(maxsize=16)(_RuntimeRules)
