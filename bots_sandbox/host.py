"""Starts a process in the way that suits this operating system."""

import sys
from collections.abc import Mapping

from bots_sandbox.errors import SandboxError
from bots_sandbox.launch import Plan, Preload, Walls
from bots_sandbox.limits import Limits
from bots_sandbox.messages import message
from bots_sandbox.process import Process
from bots_sandbox.workspace import Workspace

IS_LINUX = sys.platform == "linux"
if IS_LINUX:
    from bots_sandbox.linux.forking.template import can_fork
    from bots_sandbox.linux.process import LinuxProcess
    from bots_sandbox.linux.workspace import LinuxWorkspace
else:
    from bots_sandbox.portable import PortableProcess


def has_templates() -> bool:
    return IS_LINUX and can_fork()


def run(
    plan: Plan,
    files: Mapping[str, bytes],
    library: Mapping[str, bytes],
    limits: Limits,
    walls: Walls,
    preload: Preload | None = None,
) -> Process:
    """Copies the files into a new workspace, and starts the planned command there."""
    if walls and not IS_LINUX:
        raise SandboxError(message("needs_linux"))
    try:
        workspace = LinuxWorkspace() if IS_LINUX else Workspace()
        try:
            workspace.fill(workspace.program, files)
            workspace.fill(workspace.library, library)
            if IS_LINUX:
                return LinuxProcess(plan, limits, workspace, walls, preload)
            return PortableProcess(plan, limits, workspace)
        except BaseException:
            workspace.remove()
            raise
    except OSError as error:
        raise SandboxError(f"can't prepare a program's run: {error}") from error
