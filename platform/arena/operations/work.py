"""What a worker does when it is woken, and what the scheduler's tick does."""

from arena.bots.checking import checks_for, run_check
from arena.bots.models import Check
from arena.jobs import life_cycle
from arena.jobs.broker import wake_worker
from arena.jobs.hosts import live_hosts
from arena.jobs.models import Host
from arena.ladder.rating import refit_if_stale
from arena.ladder.scheduling import top_up
from arena.leagues.models import League
from arena.matches.models import Match
from arena.matches.playing import matches_for, play_match

SPARE_PROCESSES = 2
"""A worker has this many processes beyond the ladder's slots, for checks, friendly matches and the tick."""


def do_next_job(host: Host) -> bool:
    """False if nothing was waiting. A check and an awaited match are as urgent, so the older goes first."""
    checks, matches = checks_for(host), matches_for(host)
    awaited = life_cycle.due(matches.filter(priority=Match.Priority.SOMEONE_WAITS)).first()
    older_checks = checks.filter(created_at__lte=awaited.created_at) if awaited else checks
    if check := life_cycle.claim(older_checks, host.name):
        life_cycle.run(check, lambda job: run_check(job, host))
    elif match := life_cycle.claim(matches, host.name):
        life_cycle.run(match, lambda job: play_match(job, host))
        refit_if_stale(match.league)
    else:
        return False
    top_up()
    return True


def tick() -> None:
    """Rebuilds whatever a crash or a lost message left undone. Two at once are harmless."""
    life_cycle.requeue_expired(Check.objects.all())
    life_cycle.requeue_expired(Match.objects.all())
    for league in League.objects.all():
        refit_if_stale(league)
    top_up()
    for host in live_hosts():
        waiting = life_cycle.due(checks_for(host)).count() + life_cycle.due(matches_for(host)).count()
        for _ in range(min(waiting, host.slots + SPARE_PROCESSES)):
            wake_worker()


def requeue_interrupted(host_name: str) -> None:
    life_cycle.requeue_interrupted(Check.objects.all(), host_name)
    life_cycle.requeue_interrupted(Match.objects.all(), host_name)
