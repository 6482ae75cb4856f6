"""What a worker does when it is woken, and what the scheduler's tick does."""

import contextlib
from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from arena.bots.checking import checks_for, run_check
from arena.bots.models import Check
from arena.courses.closing import advance_closing_runs
from arena.data_folder import locked
from arena.jobs import life_cycle
from arena.jobs.broker import wake_worker
from arena.jobs.hosts import PULSE, host_lock, host_name, languages_beyond, live_hosts, missing_languages
from arena.jobs.kinds import all_jobs
from arena.jobs.models import Host, Job
from arena.ladder.rating import refit_stale_ladders
from arena.ladder.scheduling import top_up
from arena.matches.lanes import MOST_FRIENDLIES, matches_for
from arena.matches.models import Match
from arena.matches.playing import play_match
from arena.operations.setup import furnish_new_leagues
from arena.replays import jobs as replays
from arena.tournaments.running.advancing import advance_tournaments
from arena.workbench import jobs as workbench

_OTHER_KINDS = [*replays.KINDS, *workbench.KINDS]
"""Each keeps to its own small room, so it may go before the matches that nobody waits for."""
SPARE_PROCESSES = MOST_FRIENDLIES + 4
"""Beyond the ladder's slots: for friendly matches, a first match, the relief slot, checks and the dealer."""


def do_next_job(host: Host) -> bool:
    """False if nothing was waiting."""
    with locked(host_lock(host.name, "claim")):  # or two processes would both see the last free slot
        claimed = _claim_next(host)
    if claimed:
        job, work = claimed
        life_cycle.run(job, lambda job: work(job, host))
        catch_up()
    return bool(claimed)


def _claim_next(host: Host) -> tuple[Job, Callable[[Any, Host], None]] | None:
    """A check and an awaited match are as urgent, so the older goes first."""
    checks, matches = _checks_with_room(host), matches_for(host)
    awaited = life_cycle.due(matches.filter(priority=Match.Priority.SOMEONE_WAITS)).first()
    older_checks = checks.filter(created_at__lte=awaited.created_at) if awaited else checks
    if check := life_cycle.claim(older_checks, host.name):
        return check, run_check
    for kind in [] if awaited else _OTHER_KINDS:
        if job := life_cycle.claim(kind.claimable(host), host.name):
            return job, kind.work
    match = life_cycle.claim(matches, host.name)
    return (match, play_match) if match else None


def running_checks(host: Host) -> int:
    return Check.objects.filter(status=Job.Status.RUNNING, host=host.name).count()


def _checks_with_room(host: Host) -> QuerySet[Check]:
    """A rush of uploads must not fill every process. One that no machine can run is taken, to be rejected."""
    if running_checks(host) > host.slots:
        return Check.objects.none()
    for_others = set(languages_beyond(host))
    if for_others:
        for_others -= set(missing_languages(live_hosts()))
    return checks_for(host).exclude(version__source__language__in=for_others)


def catch_up() -> None:
    """Brings the ladders up to date with whatever has changed."""
    furnish_new_leagues()
    advance_tournaments()
    advance_closing_runs()
    # A large fit takes much memory, and a second at the same time would give the same answer.
    with contextlib.suppress(BlockingIOError), locked(host_lock(host_name(), "fit"), wait=False):
        refit_stale_ladders()
    top_up()


def tick() -> None:
    """Rebuilds whatever a crash or a lost message left undone. Two at once are harmless."""
    for jobs in all_jobs():
        life_cycle.requeue_expired(jobs)
    catch_up()
    for host in live_hosts():
        if not host.stopped:
            for _ in range(_waiting_for(host) or abs(timezone.now() - host.seen_at) > PULSE):
                wake_worker(host.name)


def _waiting_for(host: Host) -> int:
    most = host.slots + 1  # whoever is woken goes on to the next job, and the next tick comes soon
    queues = [_checks_with_room(host), matches_for(host), *(kind.claimable(host) for kind in _OTHER_KINDS)]
    return sum(life_cycle.due(jobs)[:most].count() for jobs in queues)


def requeue_interrupted(host_name: str) -> None:
    for jobs in all_jobs():
        life_cycle.requeue_interrupted(jobs, host_name)


def requeue_crashed(host_name: str) -> None:
    for jobs in all_jobs():
        life_cycle.requeue_crashed(jobs, host_name)
