"""Runs an untrusted program under limits, and talks to it a line at a time."""

from bots_sandbox.errors import BadUpload, SandboxError, Violation, ViolationKind
from bots_sandbox.host import sandbox_problem, start
from bots_sandbox.limits import Allowance, Limits
from bots_sandbox.process import Process
from bots_sandbox.program import Program

__all__ = [
    "Allowance",
    "BadUpload",
    "Limits",
    "Process",
    "Program",
    "SandboxError",
    "Violation",
    "ViolationKind",
    "sandbox_problem",
    "start",
]
