"""Celery's task class and autoscaler, adapted through the settings that it offers for them."""

import logging
from typing import Any

from celery import Task
from celery.worker import autoscale, state
from django.db import close_old_connections, connection

from arena.storage.outages import is_outage

logger = logging.getLogger(__name__)


class OutlivesOutages(Task):  # type: ignore[type-arg]
    """Logs an outage in one line. A later tick does what was left undone."""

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
        """Counts the processes that are needed. A burst of uploads sends many dispatches, which need one."""
        names = [request.name for request in state.reserved_requests]
        return len(names) - max(names.count("arena.dispatch") - 1, 0)

    def maybe_scale(self, req: Any = None) -> None:
        """Shrinks only on its timer, and only while no task is on its way to a process that it might end.

        Celery's own never shrinks while tasks arrive, and ticks always do.
        """
        all_have_begun = len(state.reserved_requests) == len(state.active_requests)
        if self.qty > self.processes or (req is None and all_have_begun):
            super().maybe_scale()
