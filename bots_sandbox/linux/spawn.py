"""Starts a child on three pipes, inside the sandbox or not."""

import contextlib
import os
import subprocess
from typing import NamedTuple

from bots_sandbox.errors import SandboxError
from bots_sandbox.languages import Language
from bots_sandbox.limits import Limits
from bots_sandbox.linux.confine import sandbox_setup, trusted_setup
from bots_sandbox.linux.user import NOBODY, Doors, is_root
from bots_sandbox.linux.wall import build_wall
from bots_sandbox.workspace import Workspace


class Child(NamedTuple):
    """The pipes are our ends, and never block."""

    popen: subprocess.Popen[bytes]
    stdin: int
    stdout: int
    stderr: int


def spawn(language: Language, entry: str, workspace: Workspace, limits: Limits, *, sandboxed: bool) -> Child:
    with contextlib.ExitStack() as always, contextlib.ExitStack() as on_failure:
        doors = always.enter_context(contextlib.closing(Doors()))
        launch = language.launch(entry, workspace, doors.expose if sandboxed else str)
        environment = launch.environment | {"TMPDIR": str(workspace.scratch)}
        if sandboxed:
            wall = always.enter_context(build_wall(language.runtime(), workspace))
            setup = sandbox_setup(limits, wall, doors.descriptors)
            environment["HOME"] = str(workspace.scratch)
            if is_root():
                os.chown(workspace.scratch, NOBODY, NOBODY)
        else:
            setup, environment = trusted_setup(limits), os.environ | environment

        ours, theirs = [], []
        for child_reads in (True, False, False):
            reading, writing = os.pipe()
            ours.append(writing if child_reads else reading)
            theirs.append(reading if child_reads else writing)
            on_failure.callback(os.close, ours[-1])
            always.callback(os.close, theirs[-1])
            os.set_blocking(ours[-1], False)
        try:
            popen = subprocess.Popen(
                launch.command,
                cwd=workspace.program,
                env=environment,
                stdin=theirs[0],
                stdout=theirs[1],
                stderr=theirs[2],
                pass_fds=doors.descriptors,
                start_new_session=True,
                preexec_fn=setup,  # noqa: PLW1509 - it takes no lock that another thread could hold
            )
        except subprocess.SubprocessError:
            reason = os.read(ours[2], 1000).decode(errors="replace")
            raise SandboxError(f"the sandbox could not be entered: {reason}") from None
        except OSError as error:
            raise SandboxError(f"{language.title} could not be started: {error.strerror}") from error
        on_failure.pop_all()
        return Child(popen, *ours)
