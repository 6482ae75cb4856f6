"""Tells the database of a worker's start and stop, however it was started."""

import contextlib
import gc
import sys
from typing import Any

from celery import signals
from django.conf import settings
from django.core.management.base import CommandError
from django.db import Error, connections

from arena.jobs import broker, life_cycle
from arena.jobs.hosts import announce_host, host_name, note_stop, own_host_name
from arena.operations import preflight
from bots_sandbox.text import decode_text
from tablic.referee.library import kit_library

_held_until_exit = contextlib.ExitStack()


@signals.celeryd_after_setup.connect
def announce(instance: Any, **details: Any) -> None:
    try:
        preflight.require_known_languages()
        preflight.require_migrations()
        preflight.require_the_sites_files()
    except (CommandError, Error, OSError) as error:  # Celery would log a handler's error, and go on
        sys.exit(str(error).splitlines()[0])
    name = _held_until_exit.enter_context(own_host_name())
    for queue in (
        [broker.queue_of(name), settings.MAIL_QUEUE] if settings.SENDS_EMAIL else [broker.queue_of(name)]
    ):
        instance.app.amqp.queues.select_add(queue)
    life_cycle.requeue_crashed(name)
    processes = instance.max_concurrency or instance.concurrency
    announce_host(settings.SLOTS, unsafe=settings.UNSAFE_NO_SANDBOX, proving=True, processes=processes)
    broker.send("arena.dispatch", host_name=name)
    broker.send("arena.tend_machine", host_name=name)
    _load_what_jobs_need()
    connections.close_all()
    gc.freeze()  # or the collector would touch, and so copy, every page that the pool's processes share


def _load_what_jobs_need() -> None:
    """Warms up caches before the pool forks, which saves each process's first job a sixth of a second."""
    decode_text("# Tablić".encode())
    kit_library()


@signals.worker_shutting_down.connect
def take_no_more_jobs(**details: Any) -> None:
    with contextlib.suppress(Error):
        note_stop(host_name())


@signals.worker_shutdown.connect
def hand_jobs_back(**details: Any) -> None:
    with contextlib.suppress(Error):
        life_cycle.requeue_interrupted(host_name())
