"""Tells in one query whether the site has nothing under way, so that the scheduler can slow down.

Work that is not listed here is still done, but may wait for the scheduler's resting pace.
"""

import functools
from typing import Any

from django.db import connection
from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Now

from arena.courses.models import Milestone, Result
from arena.jobs.life_cycle import all_jobs
from arena.jobs.models import Job
from arena.ladder.models import Ladder
from arena.leagues.models import League, Notice
from arena.matches.models import WithheldResult
from arena.tournaments.running.advancing import tournaments_due_at


def is_at_rest() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(*_query())
        return cursor.fetchone() is None


def _work() -> list[QuerySet[Any]]:
    revision, in_use = F("league__revision__number"), {"league__archived_at": None}
    is_awake = Q(rests_until__lte=Now()) | Q(rests_at_revision__lt=revision)
    return [
        *(jobs.filter(status__in=Job.UNFINISHED) for jobs in all_jobs()),
        League.objects.filter(ladder=None, archived_at=None),
        Ladder.objects.filter(is_awake | Q(fitted_revision__lt=revision), **in_use),
        League.objects.filter(deleted_at__isnull=False),
        WithheldResult.objects.filter(match__hidden=False),
        tournaments_due_at(Now()),
        Milestone.objects.filter(due_at__lte=Now(), opponent_version=None, graded_at=None, **in_use),
        Result.objects.filter(wake_at__lte=Now(), milestone__league__archived_at=None),
        Notice.objects.filter(mail_at__lte=Now()),
    ]


@functools.cache
def _query() -> tuple[str, tuple[Any, ...]]:
    """Compiles it once, since that takes many times longer than running it."""
    first, *others = (rows.order_by().values_list(Value(1)) for rows in _work())
    return first.union(*others, all=True)[:1].query.sql_with_params()
