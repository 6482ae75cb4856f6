"""The work that this app gives to workers."""

from typing import Any

from arena.jobs.kinds import JobKind

KINDS: list[JobKind[Any]] = []
