"""Starts a child on three pipes, inside the sandbox or not."""

import contextlib
import os
from typing import NamedTuple

from bots_sandbox.launch import Launch, Place, Plan, Preload, Walls
from bots_sandbox.limits import Limits
from bots_sandbox.linux.bubblewrap import INSIDE, namespaces_for
from bots_sandbox.linux.build_tools import killed_with_the_referee
from bots_sandbox.linux.confine import confinement_for
from bots_sandbox.linux.entering import Confinement
from bots_sandbox.linux.forking.template import fork_a_copy
from bots_sandbox.linux.handles import Handle, OwnChild
from bots_sandbox.linux.landlock import landlock_rules
from bots_sandbox.linux.supervision import Supervisor
from bots_sandbox.linux.system import HostFiles, host_files
from bots_sandbox.linux.user import NOBODY, InheritedFolders, is_root
from bots_sandbox.workspace import Workspace


class Child(NamedTuple):
    """A process that is confined and stopped. The pipes are our ends, and never block."""

    launch: Launch
    place: Place
    handle: Handle
    supervisor: Supervisor | None
    stdin: int
    stdout: int
    stderr: int


def spawn(
    plan: Plan,
    workspace: Workspace,
    limits: Limits,
    walls: Walls,
    preload: Preload | None,
    held: contextlib.ExitStack,
) -> Child:
    """Starts a child process. Whatever must stay open while it lives is added to `held`."""
    inherited, folders = InheritedFolders(), INSIDE if Walls.BUBBLEWRAP in walls else workspace.folders
    # An inherited folder descriptor would lead back to the host's files, so none is used with bubblewrap.
    place = Place(
        workspace, folders, limits, bool(walls), inherited.expose if walls == Walls.LANDLOCK else str
    )
    launch = plan(place)
    environment = launch.environment | {"TMPDIR": str(folders.scratch)}
    environment = environment | {"HOME": str(folders.scratch)} if walls else os.environ | environment
    launch = launch._replace(environment=environment)
    confinement, supervisor = confinement_for(launch, place), None
    host = host_files(launch.runtime, workspace)
    if walls:
        confinement, supervisor = _add_walls(confinement, walls, launch, host, workspace, inherited, held)
    with contextlib.ExitStack() as always, contextlib.ExitStack() as on_failure:
        ours, theirs = [], []
        for child_reads in (True, False, False):
            reading, writing = os.pipe()
            ours.append(writing if child_reads else reading)
            theirs.append(reading if child_reads else writing)
            on_failure.callback(os.close, ours[-1])
            always.callback(os.close, theirs[-1])
            os.set_blocking(ours[-1], False)
        handle: Handle
        if preload:
            handle = fork_a_copy(preload, launch, host, confinement, theirs, inherited)
        else:
            handle = OwnChild(launch, confinement, theirs, inherited, errors=ours[2])
        on_failure.callback(handle.end)
        if launch.is_build_tool and walls:
            held.enter_context(killed_with_the_referee(handle.pid))
        if supervisor:
            supervisor.listen()
        on_failure.pop_all()
        return Child(launch, place, handle, supervisor, *ours)


def _add_walls(
    confinement: Confinement,
    walls: Walls,
    launch: Launch,
    host: HostFiles,
    workspace: Workspace,
    inherited: InheritedFolders,
    held: contextlib.ExitStack,
) -> tuple[Confinement, Supervisor | None]:
    """Adds bubblewrap and Landlock to the confinement.

    Also returns a supervisor if Landlock is the only wall.
    """
    if is_root():
        os.chown(workspace.scratch, NOBODY, NOBODY)
    if Walls.BUBBLEWRAP in walls:
        namespaces = namespaces_for(host, launch.command[0])
        held.callback(lambda: namespaces)  # keeps them open while the child lives
        confinement = namespaces.add_to(confinement, workspace, launch)
    if Walls.LANDLOCK in walls:
        rules = held.enter_context(landlock_rules(launch, host, workspace))
        confinement = confinement._replace(descriptors=confinement.descriptors | {"rules": rules.fileno()})
        if walls == Walls.LANDLOCK:
            supervisor = Supervisor(launch, host, workspace, inherited.folders, rules)
            held.callback(supervisor.close)
            return supervisor.add_to(confinement), supervisor
    return confinement, None
