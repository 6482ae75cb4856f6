"""Tells in two queries whether the site has nothing under way, so that the scheduler can slow down.

Work that is not listed here is still done, but may wait for the scheduler's resting pace.
"""

import functools
from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from arena.courses.models import Milestone, Result
from arena.jobs.existence import WhichHaveRows
from arena.jobs.life_cycle import all_jobs_with_work
from arena.ladder.models import Ladder
from arena.leagues.models import League, Notice
from arena.matches.models import WithheldResult
from arena.tournaments.running.advancing import tournaments_due_at
from arena.tournaments.stage.unattended import stages_due_at


def is_at_rest() -> bool:
    return not all_jobs_with_work() and not _other_work()()


@functools.cache
def _other_work() -> WhichHaveRows[int]:
    revision, in_use = F("league__revision__number"), {"league__archived_at": None}
    is_awake = Q(rests_until__lte=Now()) | Q(rests_at_revision__lt=revision)
    waiting: list[QuerySet[Any]] = [
        League.objects.filter(ladder=None, archived_at=None),
        Ladder.objects.filter(is_awake | Q(fitted_revision__lt=revision), **in_use),
        League.objects.filter(deleted_at__isnull=False),
        WithheldResult.objects.filter(match__hidden=False),
        tournaments_due_at(Now()),
        stages_due_at(Now()),
        Milestone.objects.filter(due_at__lte=Now(), opponent_version=None, graded_at=None, **in_use),
        Result.objects.filter(wake_at__lte=Now(), milestone__league__archived_at=None),
        Notice.objects.filter(mail_at__lte=Now()),
    ]
    return WhichHaveRows(dict(enumerate(waiting)))
