import contextlib
import os
import sys
import warnings
from argparse import SUPPRESS, ArgumentParser
from pathlib import Path
from typing import Any

from celery.exceptions import SecurityWarning
from django.conf import settings

from arena.celery import app
from arena.operations.command import ArenaCommand, add_workers_argument
from arena.operations.heartbeat import Beat
from arena.operations.supervisor import WorkerPart


class Command(ArenaCommand):
    help = "Runs only a Celery worker, which checks uploads and plays matches."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_workers_argument(parser)
        parser.add_argument("--watched", action="store_true", help=SUPPRESS)  # this is the forked worker

    def handle(self, *args: Any, workers: int, watched: bool, **options: Any) -> None:
        if not watched:
            sys.exit(WorkerPart(workers).run_alone())
        app.steps["consumer"].add(Beat)
        settings.SLOTS = workers
        _lower_priority()
        warnings.simplefilter("ignore", SecurityWarning)  # about root: tasks carry only ids, and bots drop it
        worker = app.Worker(
            autoscale=(workers + settings.PROCESSES_BESIDE_SLOTS, 1),
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        worker.start()
        sys.exit(worker.exitcode)


def _lower_priority() -> None:
    niceness = os.nice(settings.WORKER_NICENESS)
    if settings.WORKER_NICENESS and os.getsid(0) == os.getpid():
        with contextlib.suppress(OSError):  # where Linux schedules by session, only this one counts
            Path("/proc/self/autogroup").write_text(str(niceness))
