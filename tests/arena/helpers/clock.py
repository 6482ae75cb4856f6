"""A clock for the site that a slow machine does not move."""

import itertools
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone


class _StandsForDatetime(type):
    def __instancecheck__(cls, instance):
        """Django converts a time to the reader's zone only if it is a `timezone.datetime`."""
        return isinstance(instance, datetime)


@pytest.fixture(autouse=True)
def stopped_clock(league, monkeypatch):
    """Stops `timezone.now`, so that no lease, pause or day ends unless the test moves it on with `wait`.

    It starts at the next whole second, after the site's first rows. Each reading is a microsecond later than
    the last, which keeps things in order.
    """
    start, readings = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=1), itertools.count()

    class Stopped(datetime, metaclass=_StandsForDatetime):
        @classmethod
        def now(cls, tz=None):
            return (start + timedelta(microseconds=next(readings))).astimezone(tz)

    monkeypatch.setattr(timezone, "datetime", Stopped)
