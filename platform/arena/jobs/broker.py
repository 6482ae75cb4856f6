"""Sends Celery's messages. Whatever they ask for is in the database too, so a lost one is only a delay."""

import functools
import hashlib
import logging

from django.conf import settings
from django.db import transaction

from arena.celery import app

logger = logging.getLogger(__name__)


def queue_of(host_name: str) -> str:
    """Returns the name of the queue that only this worker reads. Jobs are chosen for a particular worker."""
    return f"arena-{hashlib.sha256(host_name.encode()).hexdigest()[:12]}"


def send(task: str, *arguments: int, host_name: str | None = None) -> None:
    """Sends a task once the transaction commits, to the named worker or to any."""
    transaction.on_commit(functools.partial(_send, task, arguments, host_name and queue_of(host_name)))


def dispatch_soon() -> None:
    """Asks a worker to dispatch queued jobs now, instead of at the next tick."""
    send("arena.dispatch")


def tick_soon() -> None:
    """Asks a worker to run the periodic steps now, instead of at the next tick."""
    send("arena.tick")


def broker_problem() -> str | None:
    try:
        with app.connection_for_write() as broker:
            broker.connect()
    except Exception as error:
        return str(error)
    return None if settings.REDIS_URL or settings.BROKER_FOLDER.is_dir() else "its folder is gone"


def _send(task: str, arguments: tuple[int, ...], queue: str | None) -> None:
    try:
        app.send_task(task, arguments, queue=queue, expires=10, ignore_result=True)
    except Exception as error:
        logger.warning("Can't reach the broker: %s", error)
