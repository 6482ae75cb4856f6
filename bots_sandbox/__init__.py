"""Runs an untrusted program under limits, and talks to it a line at a time."""

from bots_sandbox.building import build
from bots_sandbox.diagnosis import Finding, diagnose, language_problem, sandbox_problem
from bots_sandbox.errors import BadUpload, BuildFailed, SandboxError, Violation, ViolationKind
from bots_sandbox.languages import LANGUAGES
from bots_sandbox.limits import Allowance, Limits
from bots_sandbox.process import Process
from bots_sandbox.program import Program
from bots_sandbox.starting import start

__all__ = [
    "LANGUAGES",
    "Allowance",
    "BadUpload",
    "BuildFailed",
    "Finding",
    "Limits",
    "Process",
    "Program",
    "SandboxError",
    "Violation",
    "ViolationKind",
    "build",
    "diagnose",
    "language_problem",
    "sandbox_problem",
    "start",
]
