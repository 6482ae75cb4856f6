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
    """Returns its rows. The query is cached, so it must use `Now()` and not Python's clock."""
    suited_to: Callable[[Host, QuerySet[AnyJob]], QuerySet[AnyJob]] = lambda host, jobs: jobs.order_by("pk")
    """Picks the jobs that a machine can do now, the most needed first."""
    work: Callable[[AnyJob, Host], None]
    """Does the job. It must store its result inside `life_cycle.finishing`."""
    afterwards: Callable[[AnyJob], None] = lambda job: None
    """Runs after the job, to advance whatever was waiting for it."""
    refill: Callable[[], None] = lambda: None
    """Runs before each dispatch, for a kind that queues its own jobs."""

    weight: int
    """Kinds with queued jobs share a worker's slots in proportion to their weights."""
    beside_slots: Callable[[], int] = lambda: 0
    """How many of these jobs may run without taking a slot, and so without waiting for a match."""
    max_slots: Callable[[int], int] = lambda slots: slots
    """Given a worker's number of slots, how many of them these jobs may take."""

    @functools.cached_property
    def model(self) -> type[AnyJob]:
        return self.jobs().model

    def run(self, job_id: int, host: Host) -> AnyJob | None:
        """Claims the job, does it and returns it. Returns None if it is done, or another worker has it."""
        sent = self.model._default_manager.filter(pk=job_id, host=host.name)
        if job := life_cycle.claim(sent, host.name):
            life_cycle.run(job, lambda job: self.work(job, host))
        return job
