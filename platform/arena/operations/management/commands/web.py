from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from arena.operations.command import ArenaCommand, add_address_arguments, listen


class Command(ArenaCommand):
    help = "Runs the web server alone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)
        parser.add_argument(
            "--socket", type=int, help=SUPPRESS
        )  # `arena up` listens first, and hands it over

    def handle(self, *args: Any, host: str, port: int, socket: int | None, **options: Any) -> None:
        _Server(listen(host, port).detach() if socket is None else socket).run()


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, socket: int) -> None:
        self._socket = socket
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._socket}",
            "workers": 2,
            "threads": 8,
            "worker_class": "gthread",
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
        return WSGIHandler()
