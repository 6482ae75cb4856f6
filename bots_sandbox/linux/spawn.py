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
from bots_sandbox.linux.landlock import landlock_rules, restrict_thread
from bots_sandbox.linux.supervision import Supervisor
from bots_sandbox.linux.system import with_system_files
from bots_sandbox.linux.user import NOBODY, Doors, is_root
from bots_sandbox.workspace import Workspace


class Child(NamedTuple):
    """The pipes are our ends, and never block."""

    launch: Launch
    place: Place
    popen: subprocess.Popen[bytes]
    supervisor: Supervisor | None
    stdin: int
    stdout: int
    stderr: int


def spawn(
    plan: Plan, workspace: Workspace, limits: Limits, walls: Walls, held: contextlib.ExitStack
) -> Child:
    """`held` takes what must stay open for as long as the child lives."""
    with contextlib.closing(Doors()) as doors:
        folders = INSIDE if Walls.BUBBLEWRAP in walls else workspace.folders
        # A door leads back into the host's files, so there is none where bubblewrap has hidden them.
        place = Place(
            workspace, folders, limits, bool(walls), doors.expose if walls == Walls.LANDLOCK else str
        )
        launch = plan(place)
        environment = launch.environment | {"TMPDIR": str(folders.scratch)}
        if not walls:
            launch = launch._replace(environment=os.environ | environment)
            return _fork(launch, place, trusted_setup(launch, limits), doors, None)
        launch = launch._replace(environment=environment | {"HOME": str(folders.scratch)})
        steps, supervisor = _raise_walls(walls, launch, workspace, doors, held)
        hand_over = supervisor.hand_over if supervisor else None
        setup = sandbox_setup(launch, limits, folders.program, doors.folders, steps, hand_over)
        return _fork(launch, place, setup, doors, supervisor)


def _raise_walls(
    walls: Walls, launch: Launch, workspace: Workspace, doors: Doors, held: contextlib.ExitStack
) -> tuple[list[Step], Supervisor | None]:
    """The steps by which a child goes behind them, and the supervisor that Landlock needs on its own."""
    if is_root():
        os.chown(workspace.scratch, NOBODY, NOBODY)
    runtime = with_system_files(launch.runtime)
    steps: list[Step] = []
    supervisor = None
    if Walls.BUBBLEWRAP in walls:
        steps.append(functools.partial(world_for(runtime, workspace, launch.command[0]).enter, workspace))
    if Walls.LANDLOCK in walls:
        rules = held.enter_context(landlock_rules(runtime, workspace))
        steps.append(functools.partial(restrict_thread, rules))
        if walls == Walls.LANDLOCK:
            supervisor = Supervisor(launch, workspace, doors.folders, rules)
            held.callback(supervisor.close)
    return steps, supervisor


def _fork(launch: Launch, place: Place, setup: Step, doors: Doors, supervisor: Supervisor | None) -> Child:
    with contextlib.ExitStack() as always, contextlib.ExitStack() as on_failure:
        ours, theirs = [], []
        for child_reads in (True, False, False):
            reading, writing = os.pipe()
            ours.append(writing if child_reads else reading)
            theirs.append(reading if child_reads else writing)
            on_failure.callback(os.close, ours[-1])
            always.callback(os.close, theirs[-1])
            os.set_blocking(ours[-1], False)
        own_session = has_terminal()
        try:
            popen = subprocess.Popen(
                launch.command,
                cwd=place.workspace.program,
                env=launch.environment,
                stdin=theirs[0],
                stdout=theirs[1],
                stderr=theirs[2],
                pass_fds=tuple(doors.folders),
                # A session keeps it off our terminal. But Linux shares the cores out by session, whatever
                # our niceness, so where there is no terminal it gets only a process group.
                start_new_session=own_session,
                process_group=None if own_session else 0,
                preexec_fn=setup,  # noqa: PLW1509 - it takes no lock that another thread could hold
            )
        except subprocess.SubprocessError:
            reason = os.read(ours[2], 1000).decode(errors="replace")
            raise SandboxError(f"the sandbox could not be entered: {reason}") from None
        on_failure.callback(popen.wait)
        on_failure.callback(popen.kill)
        if supervisor:
            supervisor.listen()
        on_failure.pop_all()
        return Child(launch, place, popen, supervisor, *ours)


def has_terminal() -> bool:
    with open("/proc/self/stat", "rb") as stat:
        return stat.read().rpartition(b")")[2].split()[4] != b"0"
