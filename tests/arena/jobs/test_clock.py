"""A clock that is set back by an hour stops nothing."""

from datetime import timedelta

from django.utils import timezone

from arena.bots.models import Check
from arena.celery import app
from arena.jobs import life_cycle
from arena.jobs.models import Host
from arena.ladder.models import Rating
from arena.operations.scheduler import Scheduler
from tests.arena.helpers.results import finish, rated_match, refit_stale_ladders, tick
from tests.arena.jobs.test_jobs import later


def test_the_next_tick_is_seconds_away(monkeypatch):
    began = app.now()
    monkeypatch.setattr(app, "now", lambda: began)
    scheduler, sent = Scheduler(app), []
    monkeypatch.setattr(scheduler, "apply_entry", lambda entry, **options: sent.append(entry.task))
    for seconds in (0, -3600, -3597):
        monkeypatch.setattr(app, "now", lambda ahead=seconds: began + timedelta(seconds=ahead))
        scheduler.tick()
    assert sent == ["arena.tick"]


def test_ratings_are_still_refitted(house):
    pair = house["greedy"].active_version, house["random"].active_version
    first, second = rated_match(*pair), rated_match(*pair)
    for hours, match in ((0, first), (-1, second)):
        with later(hours=hours):
            finish(match, 5)
            refit_stale_ladders()
    assert Rating.objects.get(version=pair[0]).games == 16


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
        tick()
        worker.check_all()
    assert boris.api.get(f"/api/v1/bots/{waiting}/").json()["active_version"] == 1
    with later(minutes=-59):
        tick()
    assert Check.objects.get(pk=abandoned.pk).status == "queued"
