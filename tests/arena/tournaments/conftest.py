from datetime import timedelta

import pytest
from django.utils import timezone

from arena.jobs.models import Host
from tests.arena.helpers.clock import stopped_clock  # noqa: F401
from tests.arena.helpers.steps import advance_tournaments
from tests.arena.tournaments.cups import made_up_bots


@pytest.fixture
def bots(league, ana, worker):
    return lambda count: made_up_bots(league, ana, count)


@pytest.fixture
def no_games(monkeypatch):
    """Made-up results have no moves to show."""
    monkeypatch.setattr("arena.stage.presenting.deciding_game", lambda match: None)


@pytest.fixture
def wait(monkeypatch):
    """Moves the site's clock on, by a span or to an instant, and lets the scheduler tick."""
    real, ahead = timezone.datetime, [timedelta()]

    class Clock(real):
        @classmethod
        def now(cls, tz=None):
            return real.now(tz) + ahead[0]

    monkeypatch.setattr(timezone, "datetime", Clock)

    def move_on(until=None, *, down=False, **span):
        ahead[0] += real.fromisoformat(until) - timezone.now() if until else timedelta(**span)
        if not down:
            Host.objects.update(seen_at=timezone.now())
            advance_tournaments()

    return move_on
