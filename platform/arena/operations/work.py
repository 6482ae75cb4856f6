"""What a worker does when it is woken, and what the scheduler's tick does."""

import functools
from typing import Any

from django.db.models import QuerySet

from arena.bots.checking import checks_for, run_check
from arena.bots.models import Check
from arena.jobs import life_cycle
from arena.jobs.broker import wake_worker
from arena.jobs.hosts import live_hosts
from arena.jobs.kinds import JobKind
from arena.jobs.models import Host, Job
from arena.ladder.rating import refit_stale_ladders
from arena.ladder.scheduling import top_up
from arena.matches.lanes import MOST_FRIENDLIES, matches_for
from arena.matches.models import Match
from arena.matches.playing import play_match
from arena.operations.setup import furnish_new_leagues
from arena.replays import jobs as replays
from arena.tournaments.conductor import advance_tournaments
from arena.workbench import jobs as workbench

_OTHER_KINDS = [*replays.KINDS, *workbench.KINDS]
"""Each keeps to its own small room, so it may go before the matches that nobody waits for."""
SPARE_PROCESSES = MOST_FRIENDLIES + 3
"""Beyond the ladder's slots: for friendly matches, a first match, the relief slot, and checks."""


def do_next_job(host: Host) -> bool:
    """False if nothing was waiting. A check and an awaited match are as urgent, so the older goes first."""
    checks, matches = checks_for(host), matches_for(host)
    awaited = life_cycle.due(matches.filter(priority=Match.Priority.SOMEONE_WAITS)).first()
    older_checks = checks.filter(created_at__lte=awaited.created_at) if awaited else checks
    if check := life_cycle.claim(older_checks, host.name):
        life_cycle.run(check, lambda job: run_check(job, host))
    elif awaited or not _do_other_job(host):
        if not (match := life_cycle.claim(matches, host.name)):
            return False
        life_cycle.run(match, lambda job: play_match(job, host))
    catch_up()
    return True


def _do_other_job(host: Host) -> bool:
    for kind in _OTHER_KINDS:
        if job := life_cycle.claim(kind.claimable(host), host.name):
            life_cycle.run(job, functools.partial(_work_on, kind, host))
            return True
    return False


def _work_on(kind: JobKind[Any], host: Host, job: Job) -> None:
    kind.work(job, host)


def catch_up() -> None:
    """Brings the ladders up to date with whatever has changed."""
    furnish_new_leagues()
    advance_tournaments()
    refit_stale_ladders()
    top_up()


def tick() -> None:
    """Rebuilds whatever a crash or a lost message left undone. Two at once are harmless."""
    for jobs in _all_jobs():
        life_cycle.requeue_expired(jobs)
    catch_up()
    for host in live_hosts():
        most = host.slots + SPARE_PROCESSES
        queues = [checks_for(host), matches_for(host), *(kind.claimable(host) for kind in _OTHER_KINDS)]
        waiting = sum(life_cycle.due(jobs)[:most].count() for jobs in queues)
        for _ in range(min(waiting, most)):
            wake_worker()


def requeue_interrupted(host_name: str) -> None:
    for jobs in _all_jobs():
        life_cycle.requeue_interrupted(jobs, host_name)


def _all_jobs() -> list[QuerySet[Any]]:
    models: list[type[Job]] = [Check, Match, *(kind.model for kind in _OTHER_KINDS)]
    return [model._default_manager.all() for model in models]
