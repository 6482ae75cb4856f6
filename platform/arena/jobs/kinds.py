"""How an app offers work to the workers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from django.db.models import QuerySet

from arena.jobs.life_cycle import AnyJob
from arena.jobs.models import Host


@dataclass(frozen=True)
class JobKind(Generic[AnyJob]):
    model: type[AnyJob]
    claimable: Callable[[Host], QuerySet[AnyJob]]
    """What this machine may take now, in the order in which to claim it."""
    work: Callable[[AnyJob, Host], None]
    """Stores its result inside `life_cycle.finishing`."""
