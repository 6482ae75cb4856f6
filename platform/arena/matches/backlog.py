"""How much work waits for the site's workers."""

import math
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Count, Sum

from arena.bots.models import Check
from arena.leagues.models import League
from arena.matches.batches.progress import match_seconds
from arena.matches.durations import total_slots
from arena.matches.models import Batch, Match
from arena.matches.waits import check_seconds
from arena.web.hooks import Hook

CLEARED_WITHIN = timedelta(hours=1)

BACKLOGS: Hook[Callable[[], float]] = Hook()
"""Each gives the CPU seconds of work that an app will want done, and has no job for yet."""


class Backlog(NamedTuple):
    time: timedelta
    """How long the present workers need for it."""
    more_cores: int
    """The extra cores that would clear it within `CLEARED_WITHIN`."""


def backlog() -> Backlog:
    seconds, slots = _checks() + _batches() + sum(each() for each in BACKLOGS), total_slots()
    needed = math.ceil(seconds / CLEARED_WITHIN.total_seconds())
    return Backlog(timedelta(seconds=seconds / slots), max(needed - slots, 0))


def _checks() -> float:
    waiting = Counter(
        Check.objects.filter(status__in=Check.UNFINISHED).values_list("version__bot__league", flat=True)
    )
    return sum(waiting[league.pk] * check_seconds(league) for league in League.objects.filter(pk__in=waiting))


def _batches() -> float:
    """Estimates the seconds of work in batches. A class has hundreds, so one per league and kind is timed."""
    batches = Batch.objects.filter(wake_at__isnull=False, cancelled=False).order_by()
    queued = Match.objects.filter(batch__in=batches, status__in=Match.UNFINISHED).order_by()
    matches = Counter(
        {
            (league, kind): count
            for league, kind, count in queued.values_list("league", "kind").annotate(Count("pk"))
        }
    )
    matches.update(
        {
            (league, kind): count
            for league, kind, count in batches.values_list("league", "kind").annotate(Sum("unqueued"))
        }
    )
    return sum(
        count * match_seconds(batches.filter(league=league, kind=kind).earliest("pk"))
        for (league, kind), count in matches.items()
    )
