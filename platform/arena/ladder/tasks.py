import contextlib

from arena.celery import app
from arena.data_folder import locked
from arena.jobs import broker
from arena.jobs.hosts import host_lock, host_name
from arena.ladder import rating
from arena.ladder.models import Ladder
from arena.matches.models import Match


@app.task(name="arena.refit")
def refit(league_id: int) -> None:
    """Refits a league's ratings if they are stale. A worker does one at a time, to spare memory."""
    with contextlib.suppress(BlockingIOError), locked(host_lock(host_name(), "fit"), wait=False):
        for ladder in rating.stale_ladders().filter(league=league_id):
            rating.refit(ladder.league)


def refit_ladder(ladder: Ladder) -> None:
    refit(ladder.league_id)


def refit_after(match: Match) -> None:
    if match.rated:
        broker.send(refit.name, match.league_id)
