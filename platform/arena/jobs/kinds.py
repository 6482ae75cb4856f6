"""How an app declares a kind of job: its rows, its Celery task, and its share of a worker."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from django.db.models import QuerySet

from arena.jobs import life_cycle
from arena.jobs.life_cycle import AnyJob
from arena.jobs.models import Host


@dataclass(frozen=True, kw_only=True, eq=False)
class JobKind(Generic[AnyJob]):
    task: str
    """The name of its Celery task, whose one argument is a job's id."""
    jobs: Callable[[], QuerySet[AnyJob]]
    """Its rows. The query is built once, so it may tell the time only by `Now()`."""
    suited_to: Callable[[Host, QuerySet[AnyJob]], QuerySet[AnyJob]] = lambda host, jobs: jobs.order_by("pk")
    """Picks the jobs that a machine can do now, the most needed first."""
    work: Callable[[AnyJob, Host], None]
    """Stores its result inside `life_cycle.finishing`."""
    afterwards: Callable[[AnyJob], None] = lambda job: None
    """Moves on whatever waited for this job, and nothing else."""
    refill: Callable[[], None] = lambda: None
    """Queues more, for a kind that makes its own jobs."""

    weight: int
    """Kinds that wait share a worker's slots in proportion to this."""
    beside_slots: Callable[[], int] = lambda: 0
    """So many run without taking a slot, and so wait for no match."""
    most_slots: Callable[[int], int] = lambda slots: slots

    @functools.cached_property
    def model(self) -> type[AnyJob]:
        return self.jobs().model

    def run(self, job_id: int, host: Host) -> AnyJob | None:
        """Claims the job and does it. None if it has gone to another worker, or is done."""
        sent = self.model._default_manager.filter(pk=job_id, host=host.name)
        if job := life_cycle.claim(sent, host.name):
            life_cycle.run(job, lambda job: self.work(job, host))
        return job
