"""Keeps the steps of periodic work from stopping each other."""

import contextlib
import logging
from collections.abc import Callable, Iterator

from django.db import connection

from arena.storage.outages import is_outage

logger = logging.getLogger(__name__)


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


def run_isolated(*steps: Callable[[], object]) -> None:
    for step in steps:
        with isolated(getattr(step, "__name__", step)):
            step()
