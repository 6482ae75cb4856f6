"""Tops a batch up, retries its matches and cancels it. Each step starts from the database."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from arena.jobs import life_cycle
from arena.jobs.hosts import live_hosts
from arena.jobs.kinds import JobKind
from arena.jobs.steps import Moment
from arena.jobs.tasks import declare_jobs
from arena.matches.batches.planner import PLANNERS, Planner
from arena.matches.models import Batch, Match
from arena.matches.playable import playable_on, suited_to
from arena.matches.playing import play_match
from arena.matches.queueing import queue_matches

RETRY_PAUSE = timedelta(minutes=1)
"""A batch that is not over is looked at this often, and its failed matches may be tried again."""
UNPLAYED = (Match.Status.QUEUED, Match.Status.FAILED)
_MAX_DELETED_AT_A_TIME = 250


def declare_batches(planner: type[Planner]) -> JobKind[Match]:
    """Declares the job that plays this planner's matches, and advances their batch after each."""
    PLANNERS.add(planner)
    return declare_jobs(
        JobKind(
            task=f"arena.play_{planner.kind}_match",
            jobs=lambda: Match.objects.filter(kind=planner.kind),
            suited_to=suited_to,
            work=play_match,
            afterwards=_advance_its_batch,
            weight=planner.weight,
        )
    )


def _advance_its_batch(match: Match) -> None:
    if match.batch:
        advance(match.batch)


def batches_due(now: Moment) -> QuerySet[Batch]:
    return Batch.objects.filter(wake_at__lte=now).order_by("wake_at", "pk")


def advance(batch: Batch) -> None:
    """Advances a batch: reads results, queues matches and settles.

    Any worker may call it, outside a transaction.
    """
    row = Batch.objects.filter(pk=batch.pk)
    planner = next(each for each in PLANNERS if each.kind == batch.kind)(batch)
    while True:
        with transaction.atomic():
            if not planner.lock():
                drop(batch.matches.all())
                row.update(wake_at=None)
                return
            batch.refresh_from_db(fields=["cancelled", "unqueued"])
            top_up(planner)
            row.filter(wake_at__lte=timezone.now()).update(wake_at=timezone.now() + RETRY_PAUSE)
        while batch.cancelled and _drop_some(batch.matches.filter(status__in=UNPLAYED)):
            pass
        if not planner.afterwards():
            break
    if planner.is_over:
        row.update(wake_at=None)


def top_up(planner: Planner) -> None:
    """Has the results read, and fills the batch's queue. The caller holds the planner's lock."""
    batch = planner.batch
    planner.read_results()
    if batch.cancelled:
        return
    long_failed = batch.matches.filter(status=Match.Status.FAILED, ended_at__lt=timezone.now() - RETRY_PAUSE)
    if long_failed.exists() and planner.retries_failed_matches:
        for match in long_failed:
            life_cycle.revive(match)
    # A match that has failed, or that no worker can play, takes up no room.
    under_way = playable_on(live_hosts()).filter(batch=batch, status__in=Match.UNFINISHED)
    queued = [
        queue_matches(batch.league, [lineup], planner.kind, planner.priority, batch=batch, **fields)[0]
        for lineup, fields in planner.next_matches(max(planner.queue_length() - under_way.count(), 0))
    ]
    if queued:
        planner.note_queued(queued)
    if (to_come := planner.matches_to_come()) != batch.unqueued:
        batch.unqueued = to_come
        batch.save(update_fields=["unqueued"])


def cancel(batches: QuerySet[Batch]) -> None:
    """Queues no more for these batches, and drops what waits. The matches being played still finish."""
    has_unplayed = Exists(Match.objects.filter(batch=OuterRef("pk"), status__in=UNPLAYED))
    batches = Batch.objects.filter(
        pk__in=list(batches.filter(Q(wake_at__isnull=False) | has_unplayed).values_list("pk", flat=True))
    )
    _drop_some(Match.objects.filter(batch__in=batches, status__in=UNPLAYED))  # `advance` drops any others
    batches.update(cancelled=True, wake_at=timezone.now())


def drop(matches: QuerySet[Match], *statuses: Match.Status) -> None:
    """Deletes those of the matches that have the given statuses: by default, queued or failed."""
    while _drop_some(matches.filter(status__in=statuses or UNPLAYED)):
        pass


@transaction.atomic
def _drop_some(matches: QuerySet[Match]) -> bool:
    """Deletes some of them, under a lock that keeps workers from claiming one. False if there were none."""
    chosen = list(
        matches.select_for_update(of=["self"]).values_list("pk", flat=True)[:_MAX_DELETED_AT_A_TIME]
    )
    return bool(chosen and Match.objects.filter(pk__in=chosen).delete()[0])
