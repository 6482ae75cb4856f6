"""Detects a hung worker: its event loop sends a heartbeat, which its parent process watches.

The heartbeat goes through shared memory, so that a database outage is never mistaken for a hung worker.
"""

import mmap
import time
from typing import Any

from celery import bootsteps
from celery.worker import state
from django.conf import settings

from arena.jobs.broker import broker_problem

TIMEOUT_SECONDS = 30 + settings.LEASE_SECONDS
"""Celery waits up to 30 s between its tries to reach a broker."""
_BEAT_SECONDS = 2
_BROKER_CHECK_SECONDS = 10
_SILENT, _BEAT, _FINISHING = range(3)

_shared = mmap.mmap(-1, 1)


class Beat(bootsteps.StartStopStep):
    """A step of Celery's consumer that sends the heartbeat.

    It restarts with each connection to the broker.
    """

    _timer: Any = None

    def start(self, parent: Any) -> None:
        self._timer = parent.timer.call_repeatedly(_BEAT_SECONDS, _note, (_BEAT,))

    def stop(self, parent: Any) -> None:
        if self._timer:
            self._timer.cancel()
        if state.should_stop is not None or state.should_terminate is not None:
            _note(_FINISHING)  # the loop has ended, and the worker waits for its jobs


class Listener:
    def __init__(self) -> None:
        _note(_SILENT)
        self._listened_at = time.monotonic()
        self._silence = self._broker_checked_at = 0.0

    def has_stopped(self) -> bool:
        """Says whether the worker has been silent for too long. Call it several times a second."""
        before, self._listened_at = self._listened_at, time.monotonic()
        self._silence += min(self._listened_at - before, 1)  # any more, and we were frozen along with it
        if _shared[0] == _BEAT:
            _note(_SILENT)
        elif _shared[0] == _SILENT and not self._waits_for_broker():
            return self._silence > TIMEOUT_SECONDS
        self._silence = self._broker_checked_at = 0
        return False

    def _waits_for_broker(self) -> bool:
        """Whether the broker is down. A worker then has no event loop and no heartbeat, but is not hung."""
        if self._silence < self._broker_checked_at + _BROKER_CHECK_SECONDS:
            return False
        self._broker_checked_at = self._silence
        return broker_problem() is not None


def _note(value: int) -> None:
    _shared[0] = value
