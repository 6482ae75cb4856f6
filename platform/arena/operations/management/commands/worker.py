import multiprocessing
import warnings
from argparse import ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import connections

from arena.jobs.broker import app
from arena.jobs.hosts import announce_host
from arena.operations.command import ArenaCommand, add_workers_argument
from arena.operations.work import SPARE_PROCESSES


class Command(ArenaCommand):
    help = "Runs a Celery worker alone. It checks uploads and plays matches."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_workers_argument(parser)

    def handle(self, *args: Any, workers: int, **options: Any) -> None:
        announce_host(workers, unsafe=settings.UNSAFE_NO_SANDBOX)
        connections.close_all()
        warnings.simplefilter("ignore", SecurityWarning)  # about root: tasks carry no data, and bots drop it
        # Otherwise the pool makes a temporary folder, which stays behind if the worker is killed.
        vars(multiprocessing.current_process())["_config"]["tempdir"] = str(settings.DATA_FOLDER)
        app.Worker(
            concurrency=workers + SPARE_PROCESSES,
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
