"""At rest the scheduler slows down, and any work brings it back."""

from datetime import timedelta

import pytest
from celery import beat
from django.utils import timezone

from arena.bots.models import Bot
from arena.celery import app
from arena.jobs.resting import is_at_rest
from arena.ladder.models import Ladder
from arena.leagues.services import note_change
from arena.operations import scheduler
from arena.tournaments.models import Tournament
from tests.arena.helpers.results import tick
from tests.arena.tournaments.cups import Cup, later


@pytest.fixture
def resting(worker):
    Bot.objects.update(retired=True)
    tick()
    assert is_at_rest()


def test_an_upload_ends_the_rest(resting, ana):
    ana.upload()
    assert not is_at_rest()


def test_a_change_to_a_league_ends_it_until_the_next_tick(resting, league):
    note_change(league.pk)
    assert not is_at_rest()
    tick()
    assert is_at_rest()


def test_a_ladder_whose_rest_is_over_ends_it(resting):
    Ladder.objects.update(rests_until=timezone.now() - timedelta(minutes=1))
    assert not is_at_rest()


def test_a_tournament_ends_it_only_at_its_time(resting, teacher):
    Cup(teacher, starts_at=later(hours=1))
    tick()
    assert is_at_rest()
    past = later(minutes=-1)
    Tournament.objects.update(starts_at=past, deadline=past)
    assert not is_at_rest()


def test_ticks_are_fewer_at_rest_but_never_cease(resting, ana, monkeypatch):
    sent, now = [], [1000]
    monkeypatch.setattr(beat.Scheduler, "apply_async", lambda self, entry: sent.append(now[0]))
    monkeypatch.setattr(scheduler.time, "monotonic", lambda: now[0])
    ours = scheduler.Scheduler(app)
    for now[0] in range(1000, 1030, 2):
        if now[0] == 1026:
            ana.upload()
        ours.apply_async(ours.schedule["tick"])
    assert sent == [1000, 1020, 1026, 1028]


def test_the_scheduler_sleeps_through_the_last_moments_before_a_task(monkeypatch):
    began = app.now()
    monkeypatch.setattr(app, "now", lambda: began)
    ours = scheduler.Scheduler(app)
    monkeypatch.setattr(app, "now", lambda: began + timedelta(seconds=1.995))
    assert ours.tick() == pytest.approx(0.005, abs=0.001)
