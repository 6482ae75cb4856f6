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
"""The present time: from Python when a step runs, and the database's in a query that is built only once."""

_MAX_ROWS_AT_A_TIME = 500


class Pace(enum.Enum):
    """Which periodic task runs a step. CELERY_BEAT_SCHEDULE says how often each is sent."""

    TICK = enum.auto()
    AFTER_TICK = enum.auto()
    """As often, but for slow work, which must not hold up the next tick."""
    MAIL = enum.auto()
    """On a machine that can send mail, and by the scheduler itself if there is no such worker."""
    UPKEEP = enum.auto()


@dataclass(frozen=True)
class Step:
    """Work that is done at every beat of its pace. Doing it twice at once must be harmless."""

    run: Callable[[], object]
    pace: Pace = Pace.TICK
    due: Callable[[Moment], QuerySet[Any]] | None = None
    """The rows that wait for it. While no step has any and no job is unfinished, the beats slow down."""

    @classmethod
    def for_each(
        cls,
        due: Callable[[Moment], QuerySet[Row]],
        act: Callable[[Row], object],
        pace: Pace = Pace.TICK,
        *,
        can_wait: bool = False,
    ) -> "Step":
        """Makes a step that acts on each due row by itself. Rows that can wait don't speed the beats up."""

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
    """Logs an error in the block, and goes on after it. Use it outside the step's own transaction.

    Only the loss of the database is raised, since every later step would wait for it in vain.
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
