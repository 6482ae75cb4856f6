"""The periodic tasks, which run the steps that the apps declare. CELERY_BEAT_SCHEDULE says how often."""

import contextlib

from django.core.cache import cache
from django.utils import timezone

from arena.celery import app
from arena.data_folder import locked
from arena.jobs import broker
from arena.jobs.hosts import HEARTBEAT, host_lock, live_hosts, test_languages, this_host
from arena.jobs.steps import Pace, run_isolated, run_steps
from arena.jobs.tasks import dispatch
from arena.operations import upkeep, worker_signals  # noqa: F401 - importing the signals connects them
from bots_sandbox.linux.workspace import remove_abandoned_workspaces


@app.task(name="arena.tick")
def tick() -> None:
    """Starts whatever is due, or was left undone by a crash or a lost message. Two at once are harmless."""
    here = this_host(scheduler_ticks=True)
    with contextlib.suppress(BlockingIOError), locked(host_lock(here.name, "tick"), wait=False):
        run_steps(Pace.TICK)
        run_isolated(dispatch, _call_silent_workers)
    run_isolated(tend_machine)
    run_steps(Pace.AFTER_TICK)


@app.task(name="arena.send_mail")
def send_mail() -> None:
    run_steps(Pace.MAIL)


@app.task(name="arena.upkeep")
def clear_away() -> None:
    """Removes what has expired, unless some worker has done so lately."""
    if not cache.get("upkeep") and cache.add("upkeep", True, upkeep.PAUSE_SECONDS):
        run_steps(Pace.UPKEEP)


@app.task(name="arena.tend_machine")
def tend_machine() -> None:
    """Updates this worker's heartbeat, cleans up its local files, and tests its untested languages."""
    host = this_host()
    run_isolated(remove_abandoned_workspaces, upkeep.forget_erased_programs)
    test_languages(host)


def _call_silent_workers() -> None:
    for host in live_hosts():
        if not host.stopped and abs(timezone.now() - host.seen_at) > HEARTBEAT:
            broker.send(tend_machine.name, host_name=host.name)
