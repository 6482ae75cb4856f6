"""The Celery tasks."""

import contextlib
import logging
import mmap
import time
from collections.abc import Iterator

from celery.signals import worker_shutting_down
from django.db import close_old_connections, connection

from arena.data_folder import locked
from arena.jobs.broker import DEAL, TICK, WORK, app, wake_worker
from arena.jobs.hosts import host_lock, host_name, test_languages, this_host
from arena.jobs.outages import is_outage
from arena.operations import work
from arena.operations.housekeeping import forget_erased_programs, keep_house
from arena.play import dealer
from bots_sandbox.linux.workspace import remove_abandoned_workspaces

logger = logging.getLogger(__name__)

_SECONDS_A_TURN = 10
_stopping = mmap.mmap(-1, 1)  # made before the pool forks, so all its processes see it


def keep_working() -> None:
    """Goes on from job to job, which spares a trip through the broker, but makes way for the tick."""
    with _outliving_outages():
        until = time.monotonic() + _SECONDS_A_TURN
        host = this_host()
        if not work.do_next_job(host):
            if not work.running_checks(host):  # which end soon, and then do it
                work.catch_up()  # a league or a bot has changed
            _tend_this_machine()
        while not _stopping[0] and work.do_next_job(this_host()):
            close_old_connections()
            if time.monotonic() > until:
                wake_worker(host_name())
                return


def tick() -> None:
    with _outliving_outages():
        this_host(ticking=True)
        # On an overloaded machine, ticks that piled up would fill every process.
        with contextlib.suppress(BlockingIOError), locked(host_lock(host_name(), "tick"), wait=False):
            work.tick()
        _tend_this_machine()
        keep_house()


def deal() -> None:
    """Lasts for as long as people play, so it must hear that the worker wants to stop."""
    with _outliving_outages():
        dealer.deal(this_host(), should_stop=lambda: bool(_stopping[0]))


def _note_stopping(**details: object) -> None:
    _stopping[0] = 1


def _tend_this_machine() -> None:
    remove_abandoned_workspaces()
    forget_erased_programs()
    test_languages(this_host())


@contextlib.contextmanager
def _outliving_outages() -> Iterator[None]:
    """A later tick does what was left undone."""
    close_old_connections()
    try:
        yield
    except Exception as error:
        if not is_outage(error):
            raise
        logger.warning("The worker must wait: %s", error)
        connection.close()


app.task(keep_working, name=WORK)
app.task(tick, name=TICK)
app.task(deal, name=DEAL)
worker_shutting_down.connect(_note_stopping)
