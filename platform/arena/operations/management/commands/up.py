import contextlib
import gc
import http.client
import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from arena.accounts.services import new_setup_path
from arena.celery import app
from arena.jobs.hosts import announce_host, note_stop
from arena.jobs.life_cycle import requeue_interrupted
from arena.jobs.models import Host
from arena.operations.command import (
    ArenaCommand,
    add_address_arguments,
    add_workers_argument,
    listen,
    sole_use_of_data_folder,
    temporary_folder,
)
from arena.operations.preflight import require_broker, require_known_languages
from arena.operations.setup import set_up_site
from arena.operations.supervisor import Part, Supervisor, WorkerPart

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_UNSAFE = """
!!! UNSAFE: THERE IS NO SANDBOX. Organisers' bots run with all the rights of this user,
!!! and can read and change the site's data. Nobody else's bots are taken or run.
"""


class Command(ArenaCommand):
    help = "Migrates, then runs the web server, the worker and the scheduler until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)
        add_workers_argument(parser)
        parser.add_argument(
            "--unsafe-no-sandbox",
            action="store_true",
            help="UNSAFE: run organisers' bots with your own rights, and refuse all other uploads",
        )

    def handle(
        self, *args: Any, host: str, port: int, workers: int, unsafe_no_sandbox: bool, **options: Any
    ) -> None:
        with listen(host, port) as listener, sole_use_of_data_folder():
            require_broker()
            require_known_languages()
            unsafe = unsafe_no_sandbox or settings.UNSAFE_NO_SANDBOX
            with temporary_folder(), Supervisor() as supervisor:
                machine = self._run(supervisor, host, listener, workers, unsafe=unsafe)
            requeue_interrupted(machine.name)
            note_stop(machine.name)
        self.say("Stopped. Everything is kept for the next start.")

    def _run(
        self, supervisor: Supervisor, host: str, listener: socket.socket, slots: int, *, unsafe: bool
    ) -> Host:
        address, port = listener.getsockname()[:2]
        shown = _EVERY_ADDRESS.get(address, host)
        shown = f"[{shown}]" if ":" in shown else shown
        if not os.environ.get("ARENA_HOSTS"):
            any_name = address in _EVERY_ADDRESS and not settings.SITE_URL
            settings.ALLOWED_HOSTS.append("*" if any_name else shown)
        settings.UNSAFE_NO_SANDBOX = unsafe

        set_up_site()
        machine = announce_host(slots, unsafe=unsafe)
        setup_path = new_setup_path()
        for message in settings.BROKER_FOLDER.glob("*"):
            message.unlink()
        requeue_interrupted(machine.name)

        app.loader.import_default_modules()
        gc.freeze()  # or the collector would touch, and so copy, every page that the parts share
        supervisor.parts += [
            Part("web", "--socket", str(listener.fileno())),
            WorkerPart(slots),
            Part("scheduler"),
        ]
        while not supervisor.stopping and not _answers(_EVERY_ADDRESS.get(address, address), port):
            supervisor.watch(0.05)
        self._welcome(f"http://{shown}:{port}", setup_path, machine)
        while not supervisor.stopping:
            supervisor.watch(0.2)
        return machine

    def _welcome(self, url: str, setup_path: str | None, machine: Host) -> None:
        self.say(f"Tablić Arena is running at {url}/")
        url = settings.SITE_URL or url
        if setup_path:
            self.say(f"Make the first organiser's account with this one-time link: {url}{setup_path}")
        if machine.unsafe:
            self.say(_UNSAFE)
        elif machine.sandbox_problem:
            self.say(f"Uploads are off, because there is no sandbox: {machine.sandbox_problem}.")
            self.say("`arena doctor` tells more. To run only your own trusted bots, add --unsafe-no-sandbox.")
        self.say(f"Its data is in {settings.DATA_FOLDER}. Ctrl-C stops it.")


def _answers(address: str, port: int) -> bool:
    with contextlib.closing(http.client.HTTPConnection(address, port, timeout=2)) as web:
        try:
            web.request("GET", "/healthz", headers={"Host": "localhost"})
            return web.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False
