"""A clock that is set back by an hour stops nothing."""

from datetime import UTC, datetime, timedelta

from celery.beat import Scheduler
from django.utils import timezone

from arena.bots.models import Check
from arena.jobs import life_cycle
from arena.jobs.broker import app
from arena.jobs.models import Host
from arena.operations import work
from tests.arena.test_jobs import later


def test_the_next_tick_is_seconds_away(monkeypatch):
    entries = Scheduler(app).schedule.values()
    before = [entry.is_due().next for entry in entries]
    monkeypatch.setattr(app, "now", lambda: datetime.now(UTC) - timedelta(hours=1))
    monkeypatch.setattr("time.time", lambda: app.now().timestamp())
    assert all(entry.is_due().next <= was for entry, was in zip(entries, before, strict=True))


def test_parts_that_were_heard_from_before_it_are_not_taken_for_alive(worker, client):
    Host.objects.update(ticked_at=timezone.now())
    assert client.get("/readyz").json()["ok"]
    with later(hours=-1):
        assert client.get("/readyz").json().items() >= {"workers": False, "scheduler": False}.items()


def test_queued_jobs_are_done_and_a_dead_workers_job_is_taken_back(worker, ana, boris):
    ana.upload()
    abandoned = life_cycle.claim(Check.objects.all(), "dead")
    waiting = boris.upload().json()["id"]
    with later(hours=-1):
        work.tick()
        worker.check_all()
    assert boris.api.get(f"/api/v1/bots/{waiting}/").json()["active_version"] == 1
    with later(minutes=-59):
        work.tick()
    assert Check.objects.get(pk=abandoned.pk).status == "queued"
