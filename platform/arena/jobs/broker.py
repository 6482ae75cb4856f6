"""The Celery app. The broker only wakes workers: what there is to do is in the database."""

import functools
import hashlib
import logging
import time
from datetime import UTC, datetime

from celery import Celery
from celery.schedules import schedule
from django.conf import settings
from django.db import transaction

logger = logging.getLogger(__name__)

WORK, TICK, DEAL = "arena.work", "arena.tick", "arena.deal"
SHARED_QUEUE = "arena"
TICK_SECONDS = 2
_STALE_SECONDS = 10

_CLOCKS_ORIGIN = time.time() - time.monotonic()


def steady_now() -> datetime:
    """Returns a time that never jumps. By a wall clock that was set back, beat would sleep."""
    return datetime.fromtimestamp(_CLOCKS_ORIGIN + time.monotonic(), UTC)


app = Celery("arena")
app.conf.update(
    imports=["arena.operations.tasks"],
    beat_schedule={
        "tick": {
            "task": TICK,
            "schedule": schedule(TICK_SECONDS, nowfun=steady_now),
            "options": {"expires": _STALE_SECONDS},
        }
    },
    beat_scheduler="celery.beat:Scheduler",
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_default_queue=SHARED_QUEUE,
    task_ignore_result=True,
    task_publish_retry=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_proc_alive_timeout=60,
)

FOLDER = settings.DATA_FOLDER / "broker"
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0},
        worker_prefetch_multiplier=1,
    )
else:
    FOLDER.mkdir(exist_ok=True)
    app.conf.update(
        broker_url="filesystem://localhost",
        broker_transport="arena.jobs.file_broker:Transport",
        broker_transport_options={
            "data_folder_in": str(FOLDER),
            "data_folder_out": str(FOLDER),
            "control_folder": str(settings.DATA_FOLDER / "broker-control"),
            "polling_interval": 0.05,
        },
        # With a prefetch limit, this transport pauses for seconds whenever the limit is reached.
        worker_prefetch_multiplier=0,
    )


def queue_of(host_name: str) -> str:
    """Each worker also listens on a queue of its own, since some jobs suit only some machines."""
    return f"{SHARED_QUEUE}-{hashlib.sha256(host_name.encode()).hexdigest()[:12]}"


def wake_worker(host_name: str | None = None) -> None:
    """Once the transaction commits. The message names no job: the worker takes the most urgent one."""
    transaction.on_commit(functools.partial(_send, queue_of(host_name) if host_name else SHARED_QUEUE))


def wake_dealer() -> None:
    """Has some worker run the bots of the tables that people play at."""
    transaction.on_commit(functools.partial(_send, SHARED_QUEUE, DEAL))


def broker_problem() -> str | None:
    try:
        with app.connection_for_write() as broker:
            broker.connect()
    except Exception as error:
        return str(error)
    return None if settings.REDIS_URL or FOLDER.is_dir() else f"{FOLDER} is gone"


def _send(queue: str, task: str = WORK) -> None:
    try:
        app.send_task(task, queue=queue, expires=_STALE_SECONDS, ignore_result=True, retry=False)
    except Exception as error:  # the job is stored, and the next tick wakes a worker for it
        logger.warning("Can't reach the broker: %s", error)


def empty_file_broker() -> None:
    for message in FOLDER.glob("*"):
        message.unlink(missing_ok=True)
