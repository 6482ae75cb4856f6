import gc
import logging
import os
import shutil
from argparse import SUPPRESS, ArgumentParser
from socket import SocketType, gethostname
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from arena.operations.command import ArenaCommand, add_address_arguments, listen
from arena.storage import file_cache


class Command(ArenaCommand):
    help = "Runs only the web server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)
        parser.add_argument(
            "--socket", type=int, help=SUPPRESS
        )  # `arena up` listens first, and hands it over

    def handle(self, *args: Any, host: str, port: int, socket: int | None, **options: Any) -> None:
        listener = listen(host, port) if socket is None else SocketType(fileno=socket)
        # The processes add up their request times in files, which the library must know of before it loads.
        counts = settings.DATA_FOLDER / "metrics" / f"{gethostname()}-{listener.getsockname()[1]}"
        shutil.rmtree(counts, ignore_errors=True)
        counts.mkdir(parents=True, exist_ok=True)
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(counts)
        if settings.PROGRAM_CACHE_MIB:  # only a worker sees to it that erased sources leave its cache
            file_cache.keep_only(lambda names: [])
            settings.PROGRAM_CACHE_MIB = 0
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every request that waits
        _Server(listener.detach()).run()


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, socket: int) -> None:
        self._socket = socket
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._socket}",
            "workers": settings.WEB_PROCESSES,
            "worker_class": "arena.web.server.WaitressWorker",
            "preload_app": True,
            "timeout": 120,
            "graceful_timeout": 2,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        get_resolver().url_patterns  # noqa: B018 - imports the views once, before the processes fork
        connections.close_all()
        handler = WSGIHandler()
        gc.freeze()  # or the collector would touch, and so copy, every page that the processes share
        return handler
