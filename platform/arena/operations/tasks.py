"""The periodic tasks that span apps. CELERY_BEAT_SCHEDULE says how often each runs."""

import contextlib

from django.utils import timezone

from arena.celery import app
from arena.courses.closing_runs.running import advance_closing_runs
from arena.courses.gradebook.awards import settle_columns
from arena.courses.milestones.grading import advance_milestones
from arena.data_folder import locked
from arena.jobs import broker, life_cycle
from arena.jobs.hosts import HEARTBEAT, host_lock, live_hosts, test_languages, this_host
from arena.jobs.steps import isolated, run_isolated
from arena.jobs.tasks import dispatch
from arena.ladder.rating import stale_ladders
from arena.ladder.scheduling import wake_rested_ladders
from arena.ladder.tasks import refit
from arena.operations import upkeep, worker_signals  # noqa: F401 - importing them connects them
from arena.operations.setup import add_house_bots_to_new_leagues
from arena.privacy.league_deletion import clear_deleted_leagues
from arena.tournaments.running.advancing import advance_tournaments
from arena.tournaments.stage.unattended import step_unattended_stages
from bots_sandbox.linux.workspace import remove_abandoned_workspaces

app.task(name="arena.upkeep")(upkeep.clear_away)


@app.task(name="arena.tick")
def tick() -> None:
    """Starts whatever is due, or was left undone by a crash or a lost message. Two at once are harmless."""
    here = this_host(scheduler_ticks=True)
    with contextlib.suppress(BlockingIOError), locked(host_lock(here.name, "tick"), wait=False):
        run_isolated(
            _requeue_expired_jobs,
            add_house_bots_to_new_leagues,
            advance_tournaments,
            step_unattended_stages,
            advance_closing_runs,
            advance_milestones,
            settle_columns,
            clear_deleted_leagues,
            wake_rested_ladders,
            dispatch,
            _call_silent_workers,
        )
    run_isolated(tend_machine, _refit_stale_ladders)


@app.task(name="arena.tend_machine")
def tend_machine() -> None:
    """Says that this worker is alive, clears up after it, and tests the languages that it has yet to."""
    host = this_host()
    run_isolated(remove_abandoned_workspaces, upkeep.forget_erased_programs)
    test_languages(host)


def _requeue_expired_jobs() -> None:
    for jobs in life_cycle.all_jobs_with_work():
        with isolated(f"requeueing {jobs.model.__name__}"):
            life_cycle.requeue_expired(jobs)


def _call_silent_workers() -> None:
    for host in live_hosts():
        if not host.stopped and abs(timezone.now() - host.seen_at) > HEARTBEAT:
            broker.send(tend_machine.name, host_name=host.name)


def _refit_stale_ladders() -> None:
    for league_id in stale_ladders().values_list("league", flat=True):
        with isolated(f"refitting league {league_id}"):
            refit(league_id)
