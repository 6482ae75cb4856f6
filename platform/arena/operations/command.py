"""What our management commands share."""

import argparse
import contextlib
import os
import socket
import tempfile
from collections.abc import Callable, Iterator

import click
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from arena.data_folder import locked
from arena.matches.damage import damaged_files
from bots_sandbox.linux.workspace import LinuxWorkspace, remove_abandoned_workspaces


class ArenaCommand(BaseCommand):
    requires_system_checks = []  # they slow every start, and the tests run them
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()

    def name_damaged_files(self) -> None:
        """Lists missing and damaged files.

        It writes to standard error, since standard output may be carrying a backup.
        """
        for line in damaged_files():
            self.stderr.write(f"Missing or damaged: {line}")


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        try:
            return int(click.IntRange(least, most)(text))
        except click.BadParameter:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most}") from None

    return read


def add_address_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=whole_number(0, 65535), default=8000, help="default: 8000")
    parser.add_argument(
        "--host", default="127.0.0.1", help="default: 127.0.0.1; 0.0.0.0 lets other machines in"
    )


def add_workers_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workers",
        type=whole_number(1, 256),
        default=settings.SLOTS,
        help="ladder matches at a time; default: one for each core, up to 8",
    )


@contextlib.contextmanager
def sole_use_of_data_folder() -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(locked(settings.DATA_FOLDER / "up.lock", wait=False))
        except BlockingIOError:
            raise CommandError(
                f"Another `arena up` or `arena restore` is using the data folder {settings.DATA_FOLDER}."
            ) from None
        yield


@contextlib.contextmanager
def temporary_folder() -> Iterator[None]:
    """Sets a TMPDIR that is removed on exit, since the child processes are killed and can't clean up."""
    remove_abandoned_workspaces()
    folder = LinuxWorkspace()
    folder.root.chmod(0o711)  # the bots' user must get through
    os.environ["TMPDIR"] = tempfile.tempdir = str(folder.root)
    try:
        yield
    finally:
        folder.remove()


def listen(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family, backlog=1024)
    except UnicodeError:
        raise CommandError(f"{host!r} is not a host name.") from None
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise CommandError(
            f"Can't listen on {host} port {port}: {reason}. Choose another --port or --host."
        ) from None
