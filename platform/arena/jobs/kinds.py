"""How an app offers work to the workers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic

from django.apps import apps
from django.db.models import QuerySet

from arena.jobs.life_cycle import AnyJob
from arena.jobs.models import Host, Job


@dataclass(frozen=True)
class JobKind(Generic[AnyJob]):
    model: type[AnyJob]
    claimable: Callable[[Host], QuerySet[AnyJob]]
    """What this machine may take now, in the order in which to claim it."""
    work: Callable[[AnyJob, Host], None]
    """Stores its result inside `life_cycle.finishing`."""


def all_jobs() -> list[QuerySet[Any]]:
    return [model._default_manager.all() for model in apps.get_models() if issubclass(model, Job)]
