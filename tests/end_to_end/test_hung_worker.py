"""A worker whose main process stands still, as Celery's does when it blocks on a pipe."""

import contextlib
import shutil
import signal

import psutil

from tests.bots import FIRST_OPTION
from tests.end_to_end.running import is_gone, wait_for


def workers_of(process):
    """Lists its living children that are a worker, or a worker's pool. Helpers come and go beside them."""
    found = []
    for child in psutil.Process(process.pid).children():
        with contextlib.suppress(psutil.NoSuchProcess):
            if child.name() == "arena worker" and not is_gone(child):
                found.append(child)
    return found


def test_a_hung_worker_is_replaced_and_a_healthy_one_is_left_alone(new_site, set_up_data, tmp_path):
    def site(name):
        shutil.copytree(set_up_data(False), tmp_path / name / "arena-data")
        return new_site(tmp_path / name, environment={"ARENA_LEASE_SECONDS": "4"})

    whole, parts = site("up").up(), site("parts")
    healthy, hung, told_to_stop = (parts.spawn("worker", "--workers=1") for _ in range(3))
    frozen = []
    for parent in (healthy, whole.process, hung, told_to_stop):
        (worker,) = wait_for("a worker", lambda parent=parent: workers_of(parent))
        # Before it has a pool, it writes to the database, and would be frozen with the others' write lock.
        wait_for("its pool", lambda worker=worker: workers_of(worker))
        frozen.append(worker)
    untouched = frozen.pop(0)
    for worker in frozen:
        worker.send_signal(signal.SIGSTOP)
    told_to_stop.terminate()

    wait_for("the hung to be killed", lambda: all(map(is_gone, frozen)))
    assert told_to_stop.wait(60) == 128 + signal.SIGKILL
    (replacement,) = wait_for("another worker", lambda: workers_of(hung))
    wait_for("its pool", lambda: workers_of(replacement))
    bot = whole.upload(whole.token("ana"), FIRST_OPTION).json()["id"]
    wait_for("the check", lambda: whole.api(f"bots/{bot}/")["active_version"])
    assert ("no heartbeat" in whole.output, workers_of(healthy)) == (True, [untouched])
    healthy.terminate()
    assert healthy.wait(60) == 0
