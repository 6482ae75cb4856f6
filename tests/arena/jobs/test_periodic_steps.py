"""One failure stops no other periodic work, and only a worker that hangs is taken for hung."""

from dataclasses import replace
from unittest.mock import Mock

import pytest

from arena.jobs.steps import STEPS, Pace, Step
from arena.leagues.models import League
from arena.operations import heartbeat, tasks
from arena.storage.outages import StoreUnavailable
from tests.arena.helpers.results import tick


@pytest.mark.parametrize("error", [ValueError("a bad row"), StoreUnavailable(28, "a bad row")])
def test_every_declared_step_runs_though_all_before_it_have_failed(monkeypatch, caplog, error):
    failing = [replace(step, run=Mock(side_effect=error)) for step in STEPS]
    assert {step.pace for step in failing} == set(Pace)
    monkeypatch.setattr(STEPS, "_items", failing)
    monkeypatch.setattr(tasks, "dispatch", Mock())
    for task in (tick, tasks.send_mail, tasks.clear_away):
        task()
    assert {step.run.call_count for step in failing} == {tasks.dispatch.call_count} == {1}
    assert sum("a bad row" in caplog.handler.format(each) for each in caplog.records) == len(failing)


def test_a_row_that_fails_stops_no_other_row_of_its_step():
    seen = []

    def act(league):
        seen.append(league.slug)
        raise ValueError

    Step.for_each(lambda now: League.objects.all(), act).run()
    assert seen == ["basic", "classic"]


@pytest.fixture
def listen(monkeypatch):
    """Listens for some seconds of a made-up clock, and says whether the worker was taken for hung."""
    clock = Mock(**{"monotonic.return_value": 0})
    monkeypatch.setattr(heartbeat, "time", clock)
    listener = heartbeat.Listener()

    def listen(seconds, step=1):
        for _ in range(seconds // step):
            clock.monotonic.return_value += step
            if listener.has_stopped():
                return True
        return False

    return listen


def test_a_silent_worker_is_hung_unless_it_waits_for_its_broker(listen, monkeypatch):
    with monkeypatch.context() as outage:
        outage.setattr(heartbeat, "broker_problem", lambda: "Connection refused")
        assert not listen(600)
    assert (listen(45), listen(20)) == (False, True)


def test_a_worker_is_not_hung_because_the_whole_machine_was_frozen(listen):
    assert not listen(600, step=600)


def test_a_worker_that_finishes_its_jobs_before_it_stops_is_not_hung(listen, monkeypatch):
    monkeypatch.setattr(heartbeat.state, "should_stop", 0)
    heartbeat.Beat(Mock()).stop(Mock())
    assert not listen(600)
