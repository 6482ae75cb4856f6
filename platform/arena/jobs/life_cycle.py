"""Claiming, renewing, finishing and retrying a job. Each step is one conditional update."""

import contextlib
import functools
import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any, TypeVar

from django.apps import apps
from django.db import Error, connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from arena.jobs.logs import about
from arena.jobs.models import Job, lately
from arena.jobs.steps import isolated
from arena.jobs.unions import numbered_union
from arena.storage.outages import is_outage
from arena.storage.reading import DamagedFile
from bots_sandbox import SandboxError

logger = logging.getLogger(__name__)
AnyJob = TypeVar("AnyJob", bound=Job)

RETRY_DELAY = timedelta(seconds=5)
MAX_FAILURES = 3
_RENEWALS_PER_LEASE = 4
_NO_LEASE: dict[str, Any] = {"lease": None, "lease_until": None}


class LeaseLost(Exception):
    """The job has passed to another worker, so this one's result is dropped."""


def all_jobs() -> list[QuerySet[Any]]:
    return [model._default_manager.all() for model in apps.get_models() if issubclass(model, Job)]


def due(jobs: QuerySet[AnyJob]) -> QuerySet[AnyJob]:
    return jobs.filter(status=Job.Status.QUEUED, not_before__lte=timezone.now())


def is_sent() -> Q:
    return Q(lease_until__range=(timezone.now(), lately()[1]))


def unsent(jobs: QuerySet[AnyJob]) -> QuerySet[AnyJob]:
    return due(jobs).exclude(is_sent())


def claim(jobs: QuerySet[AnyJob], host: str) -> AnyJob | None:
    """Takes the lease of the first of these jobs that is due. None if another worker was first."""
    if job := due(jobs).first():
        job.status, job.lease, until = Job.Status.RUNNING, uuid.uuid4(), timezone.now() + job.LEASE
        if due(_rows(job)).update(status=job.status, lease=job.lease, lease_until=until, host=host):
            return job
    return None


def run(job: AnyJob, work: Callable[[AnyJob], None]) -> None:
    """Does a claimed job, and queues it again if that fails. `work` stores its result inside `finishing`."""
    began = time.monotonic()
    with about(job):
        logger.info("%s began", job)
        try:
            with _renewing(job):
                work(job)
        except LeaseLost:
            logger.warning("%s passed to another worker", job)
        except (SandboxError, DamagedFile) as error:
            logger.warning("%s must be run again: %s", job, error)
            _retry(job, str(error))
        except Exception as error:
            if is_outage(error):
                logger.warning("%s must wait: %s", job, error)
                _postpone(job, str(error))
            else:
                logger.exception("%s must be run again", job)
                _retry(job, repr(error))
        else:
            logger.info("%s finished", job, extra={"seconds": round(time.monotonic() - began, 3)})


@contextlib.contextmanager
def finishing(job: Job) -> Iterator[None]:
    """Marks the job as finished, in a transaction in which the caller stores the result.

    Raises LeaseLost if this worker no longer holds the lease.
    """
    with transaction.atomic():
        if not _held(job).update(status=Job.Status.FINISHED, **_NO_LEASE, ended_at=timezone.now()):
            raise LeaseLost
        yield


def requeue_all_expired() -> None:
    tables = all_jobs()
    for (number,) in _tables_with_work().all():
        with isolated(f"requeueing {tables[number].model.__name__}"):
            requeue_expired(tables[number])


@functools.cache
def _tables_with_work() -> QuerySet[Any, tuple[Any, ...]]:
    return numbered_union(jobs.filter(status__in=Job.UNFINISHED) for jobs in all_jobs())


def requeue_expired(jobs: QuerySet[AnyJob]) -> None:
    """Requeues jobs whose lease has expired.

    Also resets times that lie too far ahead because the clock was set back.
    """
    now, ahead = timezone.now(), lately()[1]
    stretched = Q(not_before__gt=ahead) | Q(lease_until__gt=ahead + jobs.model.LEASE)
    overdue = Q(status=Job.Status.RUNNING, lease_until__lt=now)
    for job in jobs.filter(stretched | overdue, status__in=Job.UNFINISHED):
        if job.status == Job.Status.RUNNING and job.lease_until and job.lease_until < now:
            _take_back(job, "its worker stopped answering")
        else:
            _rows(job).update(not_before=now, lease_until=now + job.LEASE if job.lease else None)


def requeue_crashed(host: str) -> None:
    """Requeues the jobs that a restarting worker was running.

    Each counts as a failed attempt, since it may have caused the crash.
    """
    for jobs in all_jobs():
        for job in jobs.filter(status=Job.Status.RUNNING, host=host):
            _take_back(job, "its worker died")


def requeue_interrupted(host: str) -> None:
    """Requeues the jobs of a worker that was told to stop. That does not count as a failed attempt."""
    for jobs in all_jobs():
        jobs.filter(status__in=Job.UNFINISHED, host=host).update(status=Job.Status.QUEUED, **_NO_LEASE)


def revive(job: Job) -> bool:
    """Queues a failed job again. False if it has not failed."""
    fresh = {"status": Job.Status.QUEUED, "failures": 0, "not_before": timezone.now(), "ended_at": None}
    return bool(_rows(job).filter(status=Job.Status.FAILED).update(**fresh, **_NO_LEASE))


def _take_back(job: Job, reason: str) -> None:
    with about(job):
        logger.warning("%s must be run again: %s", job, reason)
        _retry(job, reason)


def _postpone(job: Job, reason: str) -> None:
    """Requeues a job after an outage, without counting a failed attempt.

    If the database stays down, it gives up and the lease expires.
    """
    until = time.monotonic() + 2 * job.LEASE.total_seconds()
    while time.monotonic() < until:
        try:
            later = timezone.now() + RETRY_DELAY
            _held(job).update(
                status=Job.Status.QUEUED, **_NO_LEASE, not_before=later, last_failure=reason[:2000]
            )
            return
        except Error:
            connection.close()
            time.sleep(0.5)


@transaction.atomic
def _retry(job: Job, reason: str) -> None:
    now, failures = timezone.now(), job.failures + 1
    changes = _NO_LEASE | {"failures": failures, "last_failure": reason[:2000]}
    if failures < MAX_FAILURES:
        _held(job).update(status=Job.Status.QUEUED, not_before=now + RETRY_DELAY * failures, **changes)
    elif _held(job).update(status=Job.Status.FAILED, ended_at=now, **changes):
        logger.error("%s is set aside after %d attempts", job, failures)
        job.after_failing()


@contextlib.contextmanager
def _renewing(job: Job) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(job.LEASE.total_seconds() / _RENEWALS_PER_LEASE):
            with contextlib.suppress(Error), contextlib.closing(connection):  # the next try may work
                _held(job).update(lease_until=timezone.now() + job.LEASE)

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _rows(job: Job) -> QuerySet[Any]:
    return type(job)._default_manager.filter(pk=job.pk)


def _held(job: Job) -> QuerySet[Any]:
    return _rows(job).filter(status=Job.Status.RUNNING, lease=job.lease)
