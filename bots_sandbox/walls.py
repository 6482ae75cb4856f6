"""Chooses between Landlock and bubblewrap, by running a probe behind them instead of checking versions."""

import functools
import os
import tempfile
from pathlib import Path

from bots_sandbox.errors import SandboxError, Violation
from bots_sandbox.host import run
from bots_sandbox.languages import LANGUAGES
from bots_sandbox.launch import Walls
from bots_sandbox.limits import Allowance, Limits

SETTING = "BOTS_SANDBOX_WALLS"
_CHOICES = {
    "auto": (Walls.BOTH, Walls.LANDLOCK, Walls.BUBBLEWRAP),
    "both": (Walls.BOTH,),
    "landlock": (Walls.LANDLOCK,),
    "bubblewrap": (Walls.BUBBLEWRAP,),
}
# It imports as little as it can: every command that uses the sandbox waits for it.
_PROBE = b"""
import _socket, os, sys

canary = os.fsdecode(sys.stdin.buffer.readline().rstrip())
attempts = {
    "see a file outside": lambda: os.stat(canary),
    "read a file outside": lambda: open(canary).read(),
    "write to a file outside": lambda: open(canary, "a").close(),
    "open a socket": lambda: _socket.socket().close(),
    "start a process": lambda: os.fork() or os._exit(0),
}
holes = []
for name, attempt in attempts.items():
    try:
        attempt()
        holes.append(name)
    except OSError:
        pass
print("{" + " and ".join(holes) + "}")
"""


def chosen_walls() -> Walls:
    """Returns the strongest working walls that the setting allows. Raises SandboxError if none works."""
    setting = os.environ.get(SETTING, "").strip().lower() or "auto"
    if setting not in _CHOICES:
        raise SandboxError(f"{SETTING} is {setting!r}, but must be one of {', '.join(_CHOICES)}")
    problems = []
    for walls in _CHOICES[setting]:
        problem = wall_problem(walls)
        if problem is None:
            return walls
        problems.append(problem)
    raise SandboxError("; ".join(dict.fromkeys(problems)))


@functools.cache
def wall_problem(walls: Walls) -> str | None:
    """Returns why these walls don't work, or None if a Python probe runs behind them and can't escape."""
    try:
        holes = _find_holes(walls)
    except (SandboxError, OSError) as error:
        return str(error)
    return f"a sandboxed program could {holes}" if holes else None


def _find_holes(walls: Walls) -> str:
    python = LANGUAGES["python"]
    plan = functools.partial(python.launch, "probe.py")
    with (
        tempfile.NamedTemporaryFile(prefix="sandbox-canary-") as canary,
        run(plan, {"probe.py": _PROBE}, python.support_files(), Limits(), walls) as process,
    ):
        Path(canary.name).chmod(0o666)  # so that only the sandbox stands in the way
        try:
            report = process.ask(os.fsencode(canary.name) + b"\n", bytes.decode, Allowance(10, 10))
        except Violation as violation:
            raise SandboxError(f"Python does not run in the sandbox: {process.explain(violation)}") from None
    return report.strip("{}\n")
