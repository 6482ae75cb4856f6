import contextlib

from arena.celery import app
from arena.data_folder import locked
from arena.jobs import broker
from arena.jobs.hosts import host_lock, host_name
from arena.jobs.kinds import JobKind
from arena.jobs.tasks import declare
from arena.ladder import rating
from arena.ladder.scheduling import relief_slots, top_up
from arena.matches.models import Match
from arena.matches.playable import suited_to
from arena.matches.playing import play_match


@app.task(name="arena.refit")
def refit(league_id: int) -> None:
    """Refits a league's ratings if they are stale. A worker does one at a time, to spare memory."""
    with contextlib.suppress(BlockingIOError), locked(host_lock(host_name(), "fit"), wait=False):
        for ladder in rating.stale_ladders().filter(league=league_id):
            rating.refit(ladder.league)


def refit_after(match: Match) -> None:
    if match.rated:
        broker.send(refit.name, match.league_id)


FIRST_MATCHES = declare(
    JobKind(
        task="arena.play_first_match",
        jobs=lambda: Match.objects.filter(kind=Match.Kind.LADDER, priority=Match.Priority.SOMEONE_WAITS),
        suited_to=suited_to,
        work=play_match,
        afterwards=refit_after,
        weight=3,
        beside_slots=lambda: 1,
    )
)
LADDER_MATCHES = declare(
    JobKind(
        task="arena.play_ladder_match",
        jobs=lambda: Match.objects.filter(kind=Match.Kind.LADDER, priority__gt=Match.Priority.SOMEONE_WAITS),
        suited_to=suited_to,
        work=play_match,
        afterwards=refit_after,
        refill=top_up,
        weight=1,
        beside_slots=relief_slots,
    )
)
