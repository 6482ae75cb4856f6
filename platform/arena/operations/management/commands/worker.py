import contextlib
import gc
import multiprocessing
import os
import warnings
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import connections

from arena.jobs.broker import SHARED_QUEUE, app, queue_of, wake_worker
from arena.jobs.hosts import announce_host, note_stop, own_host_name
from arena.operations import work
from arena.operations.command import ArenaCommand, add_workers_argument
from arena.operations.preflight import require_known_languages, require_migrations, require_the_sites_files


class Command(ArenaCommand):
    help = "Runs a Celery worker alone. It checks uploads and plays matches."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_workers_argument(parser)

    def handle(self, *args: Any, workers: int, **options: Any) -> None:
        require_known_languages()
        require_migrations()
        require_the_sites_files()
        with own_host_name() as name:
            work.requeue_crashed(name)
            announce_host(workers, unsafe=settings.UNSAFE_NO_SANDBOX, proving=True)
            wake_worker(name)
            self._work(name, workers)
            work.requeue_interrupted(name)
            note_stop(name)

    def _work(self, name: str, workers: int) -> None:
        _give_way_to_pages()
        connections.close_all()
        warnings.simplefilter("ignore", SecurityWarning)  # about root: tasks carry no data, and bots drop it
        # Otherwise the pool makes a temporary folder, which stays behind if the worker is killed.
        vars(multiprocessing.current_process())["_config"]["tempdir"] = str(settings.DATA_FOLDER)
        gc.freeze()  # or the collector would touch, and so copy, every page that the pool's processes share
        app.Worker(
            concurrency=workers + work.SPARE_PROCESSES,
            queues=[SHARED_QUEUE, queue_of(name)],
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()


def _give_way_to_pages() -> None:
    niceness = os.nice(settings.WORKER_NICENESS)
    if settings.WORKER_NICENESS and os.getsid(0) == os.getpid():
        with contextlib.suppress(OSError):  # where Linux schedules by session, only this one counts
            Path("/proc/self/autogroup").write_text(str(niceness))
