"""Periodic work. An app declares each of its steps once, and one that fails stops no other."""

import contextlib
import enum
import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from arena.storage.outages import is_outage
from arena.web.hooks import Hook

logger = logging.getLogger(__name__)
Row = TypeVar("Row", bound=Model)
Moment = datetime | Now
"""The current time: a datetime when a step runs, or the database's `Now()` in a cached query."""

_MAX_ROWS_AT_A_TIME = 500


class Pace(enum.Enum):
    """Which periodic task runs a step. CELERY_BEAT_SCHEDULE says how often each is sent."""

    TICK = enum.auto()
    AFTER_TICK = enum.auto()
    """At every tick too, but outside its lock, so that slow work does not delay the next tick."""
    MAIL = enum.auto()
    """On a worker that can send mail, or in the scheduler itself if there is no such worker."""
    UPKEEP = enum.auto()


@dataclass(frozen=True)
class Step:
    """A piece of periodic work. It must be safe to run twice at once."""

    run: Callable[[], object]
    pace: Pace = Pace.TICK
    due: Callable[[Moment], QuerySet[Any]] | None = None
    """Returns the rows waiting for it. The scheduler slows down when no step has any and no job is left."""

    @classmethod
    def for_each(
        cls,
        due: Callable[[Moment], QuerySet[Row]],
        act: Callable[[Row], object],
        pace: Pace = Pace.TICK,
        *,
        can_wait: bool = False,
    ) -> "Step":
        """Makes a step that calls `act` on each due row, so that one row's error doesn't stop the others.

        With `can_wait`, due rows don't keep the scheduler from slowing down.
        """

        def run() -> None:
            for row in due(timezone.now())[:_MAX_ROWS_AT_A_TIME]:
                with isolated(f"{act.__name__} for {row._meta.label} {row.pk}"):
                    act(row)

        run.__name__ = act.__name__
        return cls(run, pace, None if can_wait else due)


STEPS: Hook[Step] = Hook()


def run_steps(pace: Pace) -> None:
    run_isolated(*(step.run for step in STEPS if step.pace == pace))


def run_isolated(*functions: Callable[[], object]) -> None:
    for function in functions:
        with isolated(getattr(function, "__name__", function)):
            function()


@contextlib.contextmanager
def isolated(name: object) -> Iterator[None]:
    """Logs any error in the block instead of raising it.

    Use it outside the step's own transaction. A lost database connection is still raised, since every later
    step would fail too.
    """
    try:
        yield
    except Exception as error:
        if not is_outage(error):
            logger.exception("A periodic step failed: %s", name)
        elif connection.connection is not None and connection.is_usable():
            logger.warning("The worker must wait: %s", error)
        else:
            raise
