"""What a worker does when it is woken, and what the scheduler's tick does."""

from arena.bots.checking import checks_for, run_check
from arena.bots.models import Check
from arena.jobs import life_cycle
from arena.jobs.broker import wake_worker
from arena.jobs.hosts import live_hosts
from arena.jobs.models import Host
from arena.ladder.rating import refit_stale_ladders
from arena.ladder.scheduling import top_up
from arena.matches.lanes import MOST_FRIENDLIES, matches_for
from arena.matches.models import Match
from arena.matches.playing import play_match
from arena.operations.setup import furnish_new_leagues

SPARE_PROCESSES = MOST_FRIENDLIES + 3
"""Beyond the ladder's slots: for friendly matches, a first match, the relief slot, and checks."""


def do_next_job(host: Host) -> bool:
    """False if nothing was waiting. A check and an awaited match are as urgent, so the older goes first."""
    checks, matches = checks_for(host), matches_for(host)
    awaited = life_cycle.due(matches.filter(priority=Match.Priority.SOMEONE_WAITS)).first()
    older_checks = checks.filter(created_at__lte=awaited.created_at) if awaited else checks
    if check := life_cycle.claim(older_checks, host.name):
        life_cycle.run(check, lambda job: run_check(job, host))
    elif match := life_cycle.claim(matches, host.name):
        life_cycle.run(match, lambda job: play_match(job, host))
    else:
        return False
    catch_up()
    return True


def catch_up() -> None:
    """Brings the ladders up to date with whatever has changed."""
    furnish_new_leagues()
    refit_stale_ladders()
    top_up()


def tick() -> None:
    """Rebuilds whatever a crash or a lost message left undone. Two at once are harmless."""
    life_cycle.requeue_expired(Check.objects.all())
    life_cycle.requeue_expired(Match.objects.all())
    catch_up()
    for host in live_hosts():
        most = host.slots + SPARE_PROCESSES
        waiting = sum(life_cycle.due(jobs)[:most].count() for jobs in (checks_for(host), matches_for(host)))
        for _ in range(min(waiting, most)):
            wake_worker()


def requeue_interrupted(host_name: str) -> None:
    life_cycle.requeue_interrupted(Check.objects.all(), host_name)
    life_cycle.requeue_interrupted(Match.objects.all(), host_name)
