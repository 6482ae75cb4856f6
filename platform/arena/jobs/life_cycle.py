"""Claiming, renewing, finishing and retrying a job. Each step is one conditional update."""

import contextlib
import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from arena.jobs.logs import about
from arena.jobs.models import Job, lately
from arena.jobs.outages import is_outage
from arena.jobs.storage import DamagedFile
from bots_sandbox import SandboxError

logger = logging.getLogger(__name__)
AnyJob = TypeVar("AnyJob", bound=Job)

LEASE = timedelta(seconds=settings.LEASE_SECONDS)
RETRY_DELAY = timedelta(seconds=5)
MOST_FAILURES = 3
_RENEWALS_PER_LEASE = 4


class LeaseLost(Exception):
    """The job has passed to another worker, so this one's result is dropped."""


def due(jobs: QuerySet[AnyJob]) -> QuerySet[AnyJob]:
    return jobs.filter(status=Job.Status.QUEUED, not_before__lte=timezone.now())


def claim(jobs: QuerySet[AnyJob], host: str) -> AnyJob | None:
    """The first due job, in the order given."""
    while job := due(jobs).first():
        lease = uuid.uuid4()
        unclaimed = due(_rows(job))
        if unclaimed.update(
            status=Job.Status.RUNNING, lease=lease, lease_until=timezone.now() + LEASE, host=host
        ):
            job.status, job.lease = Job.Status.RUNNING, lease
            return job
    return None


def run(job: AnyJob, work: Callable[[AnyJob], None]) -> None:
    """`work` stores its result inside `finishing`."""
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
    """One transaction, entered only by the lease's holder, and only once."""
    with transaction.atomic():
        if not _held(job).update(status=Job.Status.FINISHED, lease=None, ended_at=timezone.now()):
            raise LeaseLost
        yield


def requeue_expired(jobs: QuerySet[AnyJob]) -> None:
    """Takes back jobs whose lease has run out, and cuts waits that a clock set back has stretched."""
    now, ahead = timezone.now(), lately()[1]
    if (early := jobs.filter(status=Job.Status.QUEUED, not_before__gt=ahead)).exists():
        early.update(not_before=now)
    if (stretched := jobs.filter(status=Job.Status.RUNNING, lease_until__gt=ahead + LEASE)).exists():
        stretched.update(lease_until=now + LEASE)
    for job in jobs.filter(status=Job.Status.RUNNING, lease_until__lt=timezone.now()):
        _take_back(job, "its worker stopped answering")


def requeue_crashed(jobs: QuerySet[AnyJob], host: str) -> None:
    """For a host that is starting. It counts as a failure, for the job may be what brought it down."""
    for job in jobs.filter(status=Job.Status.RUNNING, host=host):
        _take_back(job, "its worker died")


def requeue_interrupted(jobs: QuerySet[AnyJob], host: str) -> None:
    """For a host whose workers are known to have stopped. It counts as no failure."""
    jobs.filter(status=Job.Status.RUNNING, host=host).update(status=Job.Status.QUEUED, lease=None)


def revive(job: Job) -> bool:
    """Queues a failed job again. False if it has not failed."""
    fresh = {"status": Job.Status.QUEUED, "failures": 0, "not_before": timezone.now(), "ended_at": None}
    return bool(_rows(job).filter(status=Job.Status.FAILED).update(**fresh))


def _take_back(job: Job, reason: str) -> None:
    with about(job):
        logger.warning("%s must be run again: %s", job, reason)
        _retry(job, reason)


def _postpone(job: Job, reason: str) -> None:
    """An outage would spoil any job, so it counts against none. If it lasts, the lease runs out instead."""
    until = time.monotonic() + 2 * LEASE.total_seconds()
    while time.monotonic() < until:
        try:
            later = timezone.now() + RETRY_DELAY
            _held(job).update(
                status=Job.Status.QUEUED, lease=None, not_before=later, last_failure=reason[:2000]
            )
            return
        except Error:
            connection.close()
            time.sleep(0.5)


@transaction.atomic
def _retry(job: Job, reason: str) -> None:
    now, failures = timezone.now(), job.failures + 1
    changes = {"lease": None, "failures": failures, "last_failure": reason[:2000]}
    if failures < MOST_FAILURES:
        _held(job).update(status=Job.Status.QUEUED, not_before=now + RETRY_DELAY * failures, **changes)
    elif _held(job).update(status=Job.Status.FAILED, ended_at=now, **changes):
        logger.error("%s is set aside after %d attempts", job, failures)
        job.after_failing()


@contextlib.contextmanager
def _renewing(job: Job) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE.total_seconds() / _RENEWALS_PER_LEASE):
            with contextlib.suppress(Error), contextlib.closing(connection):  # the next try may work
                _held(job).update(lease_until=timezone.now() + LEASE)

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _rows(job: Job) -> QuerySet[Any]:
    return type(job)._default_manager.filter(pk=job.pk)


def _held(job: Job) -> QuerySet[Any]:
    return _rows(job).filter(status=Job.Status.RUNNING, lease=job.lease)
