"""Celery's task class and autoscaler, adapted through the settings that it offers for them."""

import logging
from typing import Any

from celery import Task
from celery.worker import autoscale, state
from django.db import close_old_connections, connection

from arena.storage.outages import is_outage

logger = logging.getLogger(__name__)


class OutageTolerantTask(Task):  # type: ignore[type-arg]
    """A task that logs an outage in one line, without a traceback. A later tick does the work instead."""

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        is_outermost = not connection.in_atomic_block
        try:
            if is_outermost:
                close_old_connections()
            self.run(*args, **kwargs)
        except Exception as error:
            if not (is_outermost and is_outage(error)):
                raise
            logger.warning("The worker must wait: %s", error)
            connection.close()


class Autoscaler(autoscale.Autoscaler):
    @property
    def qty(self) -> int:
        """The number of processes needed. All waiting dispatch tasks count as one, since each is quick."""
        names = [request.name for request in state.reserved_requests]
        return len(names) - max(names.count("arena.dispatch") - 1, 0)

    def maybe_scale(self, req: Any = None) -> None:
        """Grows the pool at any time, but shrinks it only on the timer, when every reserved task has started.

        Shrinking earlier could end a process that a task is on its way to. Celery's own autoscaler never
        shrinks while tasks keep arriving, as ticks do.
        """
        all_have_begun = len(state.reserved_requests) == len(state.active_requests)
        if self.qty > self.processes or (req is None and all_have_begun):
            super().maybe_scale()
