"""Tells whether the site has nothing under way, so that the scheduler can slow down."""

import functools
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Now

from arena.jobs.life_cycle import all_jobs
from arena.jobs.models import Job
from arena.jobs.steps import STEPS
from arena.jobs.unions import numbered_union


def is_at_rest() -> bool:
    return not _work_under_way().all()


@functools.cache
def _work_under_way() -> QuerySet[Any, tuple[Any, ...]]:
    unfinished = [jobs.filter(status__in=Job.UNFINISHED) for jobs in all_jobs()]
    return numbered_union([*unfinished, *(step.due(Now()) for step in STEPS if step.due)])
