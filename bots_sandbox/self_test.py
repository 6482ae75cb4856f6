"""Proves the sandbox by running a program in it, rather than trusting version numbers."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from bots_sandbox.errors import SandboxError, Violation
from bots_sandbox.limits import Allowance, Limits
from bots_sandbox.process import Process
from bots_sandbox.program import Program

_PROBE = b"""
import json, os, socket

canary = json.loads(input())
attempts = {
    "read a file outside": lambda: open(canary).read(),
    "write to a file outside": lambda: open(canary, "a").close(),
    "open a socket": lambda: socket.socket().close(),
    "start a process": lambda: os.fork() or os._exit(0),
}
holes = []
for name, attempt in attempts.items():
    try:
        attempt()
        holes.append(name)
    except OSError:
        pass
print(json.dumps({"holes": holes}))
"""


def self_test(start: Callable[[Program, Limits], Process]) -> None:
    """Raises SandboxError unless a program runs and is kept in."""
    with (
        tempfile.NamedTemporaryFile(prefix="sandbox-canary-") as canary,
        start(Program({"probe.py": _PROBE}, "python", "probe.py"), Limits()) as process,
    ):
        Path(canary.name).chmod(0o666)  # so that only the sandbox stands in the way
        try:
            report = process.ask(json.dumps(canary.name).encode() + b"\n", json.loads, Allowance(10, 10))
        except Violation as violation:
            last_line = process.log().strip().rpartition("\n")[2]
            raise SandboxError(f"Python does not run in the sandbox: it {violation} ({last_line})") from None
    if report["holes"]:
        raise SandboxError(f"a sandboxed program could {' and '.join(report['holes'])}")
