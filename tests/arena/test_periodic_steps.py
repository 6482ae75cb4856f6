"""One failure stops no other periodic work, and only a worker that hangs is taken for hung."""

from unittest.mock import Mock

import pytest

from arena.operations import heartbeat, tasks, upkeep
from arena.storage.outages import StoreUnavailable
from tests.arena.results import tick

TICK = [
    "add_house_bots_to_new_leagues",
    "advance_tournaments",
    "advance_milestones",
    "dispatch",
    "stale_ladders",
]
UPKEEP = ["erase_deleted_sources", "remove_discarded_files", "clear_old_games", "forget_old_runs"]


@pytest.mark.parametrize("error", [ValueError("a bad row"), StoreUnavailable(28, "a bad row")])
@pytest.mark.parametrize(
    ("module", "names", "run"), [(tasks, TICK, tick), (upkeep, UPKEEP, upkeep.clear_away)]
)
def test_every_step_runs_though_all_before_it_have_failed(monkeypatch, caplog, module, names, run, error):
    for name in names:
        monkeypatch.setattr(module, name, Mock(side_effect=error))
    run()
    assert [getattr(module, name).call_count for name in names] == [1] * len(names)
    assert sum("a bad row" in caplog.handler.format(each) for each in caplog.records) == len(names)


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
