"""Starts a child on three pipes, inside the sandbox or not."""

import contextlib
import functools
import os
import subprocess
from typing import NamedTuple

from bots_sandbox.errors import SandboxError
from bots_sandbox.launch import Launch, Place, Plan, Walls
from bots_sandbox.limits import Limits
from bots_sandbox.linux.bubblewrap import INSIDE, world_for
from bots_sandbox.linux.confine import Step, sandbox_setup, trusted_setup
from bots_sandbox.linux.landlock import landlock_rules
from bots_sandbox.linux.system import with_system_files
from bots_sandbox.linux.user import NOBODY, Doors, is_root
from bots_sandbox.workspace import Workspace


class Child(NamedTuple):
    """The pipes are our ends, and never block."""

    launch: Launch
    place: Place
    popen: subprocess.Popen[bytes]
    stdin: int
    stdout: int
    stderr: int


def spawn(plan: Plan, workspace: Workspace, limits: Limits, walls: Walls) -> Child:
    with contextlib.ExitStack() as cleanup:
        doors = cleanup.enter_context(contextlib.closing(Doors()))
        folders = INSIDE if Walls.BUBBLEWRAP in walls else workspace.folders
        # A door leads back into the host's files, so there is none where bubblewrap has hidden them.
        place = Place(
            workspace, folders, limits, bool(walls), doors.expose if walls == Walls.LANDLOCK else str
        )
        launch = plan(place)
        environment = launch.environment | {"TMPDIR": str(folders.scratch)}
        if walls:
            launch = launch._replace(environment=environment | {"HOME": str(folders.scratch)})
            steps = _raise_walls(walls, launch, workspace, cleanup)
            setup = sandbox_setup(launch, limits, folders.program, doors.descriptors, steps)
        else:
            launch = launch._replace(environment=os.environ | environment)
            setup = trusted_setup(launch, limits)
        return _fork(launch, place, setup, doors)


def _raise_walls(
    walls: Walls, launch: Launch, workspace: Workspace, cleanup: contextlib.ExitStack
) -> list[Step]:
    """The steps by which a child goes behind them."""
    if is_root():
        os.chown(workspace.scratch, NOBODY, NOBODY)
    runtime = with_system_files(launch.runtime)
    steps: list[Step] = []
    if Walls.BUBBLEWRAP in walls:
        steps.append(functools.partial(world_for(runtime, workspace, launch.command[0]).enter, workspace))
        # They are covered already, and Landlock would need a rule for each of their neighbours.
        runtime = runtime._replace(hidden=())
    if Walls.LANDLOCK in walls:
        steps.append(cleanup.enter_context(landlock_rules(runtime, workspace)).restrict)
    return steps


def _fork(launch: Launch, place: Place, setup: Step, doors: Doors) -> Child:
    with contextlib.ExitStack() as always, contextlib.ExitStack() as on_failure:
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
                cwd=place.workspace.program,
                env=launch.environment,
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
        on_failure.pop_all()
        return Child(launch, place, popen, *ours)
