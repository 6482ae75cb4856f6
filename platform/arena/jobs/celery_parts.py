"""Celery's task class, scheduler and autoscaler, adapted through the settings that it offers for them."""

import logging
from typing import Any

from celery import Task, beat
from celery.worker import autoscale
from django.conf import settings
from django.db import close_old_connections, connection

from arena.jobs.hosts import answering_hosts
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


class Scheduler(beat.Scheduler):
    def tick(self, *args: Any, **kwargs: Any) -> Any:
        """Also notices a clock that was set back, for which beat would sleep as long."""
        now = self.app.now()
        if ahead := [each for each in self.schedule.values() if each.last_run_at and each.last_run_at > now]:
            for entry in ahead:
                entry.last_run_at = now
            self.populate_heap()
        return super().tick(*args, **kwargs)

    def apply_async(self, entry: Any, *args: Any, **kwargs: Any) -> Any:
        """Runs a task of the mail queue itself if no worker can, so organisers hear that none is left."""
        if entry.options.get("queue") == settings.MAIL_QUEUE:
            try:
                has_worker = answering_hosts().filter(sends_mail=True).exists()
            except Exception:  # the task meets the same outage, and logs it
                has_worker = False
            if not has_worker:
                return self.app.tasks[entry.task]()
        return super().apply_async(entry, *args, **kwargs)


class Autoscaler(autoscale.Autoscaler):
    def on_task_received(self, request: Any) -> None:
        """Grows at once. Celery's own waits up to a second, and never shrinks while ticks arrive."""
        if self.qty > self.processes:
            with self.mutex:
                self.maybe_scale()
