"""The two Celery tasks."""

import time

from django.db import close_old_connections

from arena.jobs.broker import TICK, TICK_SECONDS, WORK, app, wake_worker
from arena.jobs.hosts import test_languages, this_host
from arena.operations import work
from bots_sandbox.linux.workspace import remove_abandoned_workspaces


def keep_working() -> None:
    """Goes on from job to job, which spares a trip through the broker, but makes way for the tick."""
    until = time.monotonic() + 2 * TICK_SECONDS
    if not work.do_next_job(this_host()):
        work.catch_up()  # a league or a bot has changed
    while work.do_next_job(this_host()):
        close_old_connections()
        if time.monotonic() > until:
            wake_worker()
            return


def tick() -> None:
    host = this_host()
    work.tick()
    remove_abandoned_workspaces()
    test_languages(host)


app.task(keep_working, name=WORK)
app.task(tick, name=TICK)
