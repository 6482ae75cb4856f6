"""Resource limits for a program, and time limits for one answer."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

KIB = 1024
MIB = 1024 * KIB


@dataclass(frozen=True)
class Limits:
    """Limits over a process's whole life. Sizes are in bytes."""

    memory: int = 512 * MIB
    line: int = 64 * KIB
    output: int = 64 * MIB
    log: int = 64 * KIB
    scratch: int = 16 * MIB
    scratch_files: int = 256
    open_files: int = 64
    threads: int = 64
    # The total over all answers, whatever each one's `Allowance` is.
    cpu_seconds: int = 3600


BUILD_LIMITS = Limits(
    memory=1024 * MIB, output=4 * MIB, log=32 * KIB, scratch=64 * MIB, scratch_files=1024, cpu_seconds=30
)
BUILD_TOOL_LIMITS = replace(BUILD_LIMITS, scratch=512 * MIB, scratch_files=8192, threads=256)
"""For Cargo and Go, which keep what they make of every package."""


class Allowance(NamedTuple):
    """Seconds that one answer may take: computing, waiting without computing, and both together."""

    cpu: float
    idle: float
    total: float = math.inf
