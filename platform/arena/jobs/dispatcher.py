"""Chooses the most needed jobs that a worker has room for, and sends each as a task with its id."""

import functools
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from arena.jobs import broker, life_cycle
from arena.jobs.kinds import JobKind
from arena.jobs.models import PROCESSES_FOR_UPKEEP, Host, Job, lately
from arena.jobs.unions import numbered_union

Kind = JobKind[Any]

RESEND_AFTER = timedelta(seconds=5)


def send_jobs(host: Host, kinds: Sequence[Kind]) -> list[tuple[Kind, int]]:
    """Sends a worker as many jobs as it has room for, and returns them.

    Unclaimed jobs are sent again later.
    """
    by_weight = tuple(sorted(kinds, key=lambda kind: -kind.weight))
    statuses = {(by_weight[number], status) for number, status in _unfinished_kinds(by_weight).all()}
    waiting = [kind for kind in by_weight if (kind, Job.Status.QUEUED) in statuses]
    kinds = tuple(kind for kind in by_weight if kind in waiting or (kind, Job.Status.RUNNING) in statuses)
    if not waiting:
        return []
    sent: list[tuple[Kind, int]] = []
    with transaction.atomic():
        Host.objects.select_for_update().filter(pk=host.pk).first()  # or two would see the same free slot
        busy = _under_way(host, kinds)
        beside = {kind: kind.beside_slots() for kind in kinds}
        while busy.total() < max(host.processes - PROCESSES_FOR_UPKEEP, 1):
            slots = {kind: max(busy[kind] - beside[kind], 0) for kind in kinds}
            has_slot = sum(slots.values()) < host.slots
            fitting = [
                kind
                for kind in waiting
                if busy[kind] < beside[kind] or (has_slot and slots[kind] < kind.max_slots(host.slots))
            ]
            if not fitting:
                break
            kind = min(fitting, key=lambda kind: (slots[kind] + 1) / kind.weight)
            if job_id := _send_next(host, kind):
                sent.append((kind, job_id))
                busy[kind] += 1
            else:
                waiting.remove(kind)
    return sent


@functools.cache
def _unfinished_kinds(kinds: tuple[Kind, ...]) -> QuerySet[Any, tuple[Any, ...]]:
    return numbered_union((kind.jobs().filter(status__in=Job.UNFINISHED) for kind in kinds), "status")


@functools.lru_cache(maxsize=256)
def _unfinished_jobs_of(host_name: str, kinds: tuple[Kind, ...]) -> QuerySet[Any, tuple[Any, ...]]:
    unfinished = (kind.jobs().filter(status__in=Job.UNFINISHED, host=host_name) for kind in kinds)
    return numbered_union(unfinished, "pk", "status", "lease_until")


def _under_way(host: Host, kinds: tuple[Kind, ...]) -> Counter[Kind]:
    """Counts the worker's sent and running jobs by kind. A job that fits two kinds counts for the first."""
    now, far_ahead = timezone.now(), lately()[1]
    found: dict[tuple[type[Job], int], Kind] = {}
    for number, job_id, status, lease_until in sorted(_unfinished_jobs_of(host.name, kinds).all()):
        if status == Job.Status.RUNNING or (lease_until and now <= lease_until <= far_ahead):
            found.setdefault((kinds[number].model, job_id), kinds[number])
    return Counter(found.values())


def _send_next(host: Host, kind: Kind) -> int | None:
    """Sends the kind's most needed job.

    It passes over a locked one. Waiting could deadlock, since it holds the jobs that it has sent so far.
    """
    unsent = life_cycle.unsent(kind.jobs())
    while unsent.exists() and (job_id := kind.suited_to(host, unsent).values_list("pk", flat=True).first()):
        rows = unsent.model._default_manager
        free = life_cycle.unsent(rows.filter(pk=job_id)).select_for_update(no_key=True, skip_locked=True)
        job = rows.filter(pk__in=free.values("pk"))
        if job.update(host=host.name, lease_until=timezone.now() + RESEND_AFTER):
            broker.send(kind.task, job_id, host_name=host.name)
            return int(job_id)
        unsent = unsent.exclude(pk=job_id)
    return None
