"""The one place that knows which operating system this is."""

import functools
import sys
from collections.abc import Mapping
from typing import NamedTuple

from bots_sandbox.errors import SandboxError
from bots_sandbox.languages import LANGUAGES
from bots_sandbox.limits import Limits
from bots_sandbox.portable import PortableProcess
from bots_sandbox.process import Process
from bots_sandbox.program import Program
from bots_sandbox.self_test import self_test
from bots_sandbox.workspace import Workspace

IS_LINUX = sys.platform == "linux"
if IS_LINUX:
    from bots_sandbox.linux.process import LinuxProcess
    from bots_sandbox.linux.workspace import LinuxWorkspace


def start(
    program: Program, limits: Limits, *, sandboxed: bool = True, library: Mapping[str, bytes] | None = None
) -> Process:
    """Starts a program. `library` holds extra files for its runtime, such as a zip of Python modules."""
    if sandboxed and not IS_LINUX:
        raise SandboxError("the sandbox needs Linux")
    language = LANGUAGES[program.language]
    try:
        workspace = LinuxWorkspace() if IS_LINUX else Workspace()
        try:
            workspace.fill(workspace.program, program.files)
            workspace.fill(workspace.library, {**language.support_files(), **(library or {})})
            if IS_LINUX:
                return LinuxProcess(language, limits, workspace, program.entry, sandboxed=sandboxed)
            return PortableProcess(
                language, limits, workspace, language.launch(program.entry, workspace, str)
            )
        except BaseException:
            workspace.remove()
            raise
    except OSError as error:
        raise SandboxError(f"can't prepare a program's run: {error}") from error


@functools.cache
def sandbox_problem() -> str | None:
    """Why no sandbox can be had on this machine, or None once one has proved itself."""
    try:
        self_test(start)
    except SandboxError as error:
        return str(error)
    return None


def build(program: Program, *, sandboxed: bool = True) -> Program:
    """The program as `start` runs it. Python needs no build."""
    return program


def language_problem(name: str, *, sandboxed: bool = True) -> str | None:
    """Why programs in this language can't run here, or None."""
    if name not in LANGUAGES:
        return f"there is no language named {name!r}"
    return sandbox_problem() if sandboxed else None


class Finding(NamedTuple):
    name: str
    works: bool
    detail: str


def diagnose() -> list[Finding]:
    problem = sandbox_problem()
    return [Finding("Python", problem is None, problem or "runs under Landlock and seccomp")]
