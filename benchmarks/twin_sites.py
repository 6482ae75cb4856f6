"""Times pages on throwaway SQLite sites, each in a process of its own, which are asked in turn."""

import contextlib
import multiprocessing
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection

import django

Fill = Callable[[int], None]


def set_up(folder: str) -> None:
    os.environ.update(
        ARENA_DATA=folder, DJANGO_SETTINGS_MODULE="arena.settings", DATABASE_URL="", REDIS_URL=""
    )
    django.setup()
    from arena.jobs.hosts import announce_host
    from arena.operations.setup import set_up_site

    set_up_site()
    announce_host(2, unsafe=False)


def _serve(folder: str, fill: Fill, size: int, pipe: Connection) -> None:
    set_up(folder)
    from django.db import transaction
    from django.test import Client

    from arena.accounts.models import User

    with transaction.atomic():
        fill(size)
    browser, signed_in = Client(headers={"Host": "localhost"}), None
    pipe.send("ready")
    while asked := pipe.recv():
        reader, page = asked
        if reader != signed_in:
            browser.force_login(User.objects.get(username=(signed_in := reader)))
        began = time.process_time()
        assert browser.get(page).status_code == 200, page
        pipe.send(time.process_time() - began)


@contextlib.contextmanager
def sites(fill: Fill, *sizes: int) -> Iterator[Callable[[str, str], list[float]]]:
    """Yields a function that gives a page's median CPU milliseconds on each site, for a reader."""
    pipes, processes = [], []

    def measure(reader: str, page: str) -> list[float]:
        runs = [[(pipe.send((reader, page)), pipe.recv())[1] for pipe in pipes] for _ in range(11)]
        return [1000 * statistics.median(site) for site in zip(*runs, strict=True)]

    with tempfile.TemporaryDirectory() as folder:
        for size in sizes:
            ours, theirs = multiprocessing.Pipe()
            arguments = (f"{folder}/{size}", fill, size, theirs)
            processes.append(multiprocessing.Process(target=_serve, args=arguments, daemon=True))
            processes[-1].start()
            theirs.close()
            pipes.append(ours)
        for pipe in pipes:
            pipe.recv()
        yield measure
        for pipe, process in zip(pipes, processes, strict=True):
            pipe.send(None)
            process.join()
