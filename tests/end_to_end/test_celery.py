"""The worker and the scheduler, started by Celery's own command."""

import json
import signal
import sys
from pathlib import Path

import pytest

from tests.end_to_end.main_job import upload_and_see_it_ranked
from tests.end_to_end.running import free_port, wait_for

CELERY = [str(Path(sys.executable).with_name("celery")), "-A", "arena"]
LONG_MATCHES = """
League.objects.update(target=1001)
Bot.objects.update(retired=True)
Bot.objects.filter(name__in=["greedy", "expert"]).update(retired=False)
"""


@pytest.mark.slow
def test_celerys_worker_and_beat_do_the_main_job(quiet_site, new_site):
    site, celery, port = quiet_site(), new_site(command=CELERY), free_port()
    site.spawn("web", f"--port={port}")
    celery.spawn("worker", "--concurrency=4")
    celery.spawn("beat")
    site.connect(f"http://127.0.0.1:{port}")
    wait_for("the site", lambda: site.answers("/readyz"))
    upload_and_see_it_ranked(site)
    assert "Traceback" not in site.output


@pytest.mark.slow
def test_on_redis_celery_tells_which_match_is_being_played(quiet_site, new_site, redis_url):
    settings = {"REDIS_URL": redis_url, "ARENA_SLOTS": "1"}
    site, celery = quiet_site(environment=settings), new_site(command=CELERY, environment=settings)
    site.shell(LONG_MATCHES)
    site.wake_ladders()
    worker = celery.spawn("worker", "--concurrency=4")
    celery.spawn("beat")

    def playing():
        asked = celery.run("inspect", "active", "--json", "--timeout=2")
        workers = json.loads(asked.stdout) if asked.returncode == 0 else {}
        return [task for tasks in workers.values() for task in tasks if task["name"].endswith("_match")]

    task = wait_for("a match", playing, 90)[0]
    assert task["name"] == "arena.play_ladder_match"
    state = site.shell(f"print(Match.objects.get(pk={task['args'][0]}).status)").split()[-1]
    assert state == "running"
    worker.send_signal(signal.SIGQUIT)  # Celery's cold shutdown, which waits for no match
    worker.wait(60)
