"""Celery's beat, adapted through its `beat_scheduler` setting."""

import time
from typing import Any

from celery import beat
from django.conf import settings
from django.db import Error, connection

from arena.jobs.hosts import answering_hosts
from arena.jobs.resting import is_at_rest

RESTING_SECONDS = 20
"""While the site is at rest, no periodic task is sent more often than this."""


class Scheduler(beat.Scheduler):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._sent_at: dict[str, float] = {}
        super().__init__(*args, **kwargs)

    def tick(self, *args: Any, **kwargs: Any) -> Any:
        """Runs Celery's tick.

        It first corrects for a clock that was set back, which would stall the schedule.
        """
        now = self.app.now()
        if ahead := [each for each in self.schedule.values() if each.last_run_at and each.last_run_at > now]:
            for entry in ahead:
                entry.last_run_at = now
            self.populate_heap()
        return super().tick(*args, **kwargs)

    def adjust(self, n: Any, drift: float = 0) -> Any:
        """Removes Celery's drift.

        With it the scheduler wakes 10 ms early and spins, which costs 1% of a core.
        """
        return super().adjust(n, drift)

    def apply_async(self, entry: Any, *args: Any, **kwargs: Any) -> Any:
        """Sends a periodic task, unless the site is idle and it was sent recently.

        If no worker can send mail, the scheduler runs the mail task itself, so that organisers still hear
        that the workers are down.
        """
        is_for_mail, last_sent = (
            entry.options.get("queue") == settings.MAIL_QUEUE,
            self._sent_at.get(entry.task),
        )
        try:
            if last_sent and time.monotonic() < last_sent + RESTING_SECONDS and is_at_rest():
                return None
            runs_here = is_for_mail and not answering_hosts().filter(sends_mail=True).exists()
        except Error:  # the task meets the same outage, and logs it
            connection.close()
            runs_here = is_for_mail
        self._sent_at[entry.task] = time.monotonic()
        return self.app.tasks[entry.task]() if runs_here else super().apply_async(entry, *args, **kwargs)
