"""How far along a batch is, and when it should end."""

import math
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta
from statistics import fmean
from typing import NamedTuple

from django.db.models import Count
from django.utils import timezone
from django.utils.translation import pgettext

from arena.bots.models import Bot
from arena.jobs.hosts import live_hosts
from arena.matches.durations import likely_game_seconds
from arena.matches.models import Batch, Match

_RECENT_MATCHES = 20


class Progress(NamedTuple):
    status: str
    """running, finished, cancelled, or incomplete if the machine failed some matches."""
    played: int
    matches: int
    has_ended: bool
    """No more results will come."""
    expected_end: datetime | None
    """None unless it is running."""

    @property
    def status_word(self) -> str:
        return {
            "running": pgettext("closing run", "running"),
            "finished": pgettext("closing run", "finished"),
            "cancelled": pgettext("closing run", "cancelled"),
            "incomplete": pgettext("closing run", "incomplete"),
        }[self.status]


def progress(batch: Batch, unqueued: int, *, side_by_side: int | None = None) -> Progress:
    """Reports on a batch that has so many matches still to queue, and plays at most so many at once."""
    counts = Counter(dict(batch.matches.order_by().values_list("status").annotate(Count("pk"))))
    unqueued = 0 if batch.cancelled else unqueued
    awaited = unqueued + sum(counts[each] for each in Match.UNFINISHED)
    expected_end = None
    if batch.cancelled:
        status = "cancelled"
    elif awaited:
        status, expected_end = "running", timezone.now() + time_to_play(batch, [awaited], side_by_side)
    else:
        status = "incomplete" if counts[Match.Status.FAILED] else "finished"
    has_ended = not awaited and status != "incomplete"
    return Progress(status, counts[Match.Status.FINISHED], counts.total() + unqueued, has_ended, expected_end)


def time_to_play(batch: Batch, waves: Iterable[int], side_by_side: int | None = None) -> timedelta:
    """Estimates the time for so many more matches, in waves of which each waits for the one before."""
    slots = sum(host.slots for host in live_hosts()) or 1
    turns = sum(math.ceil(matches / min(slots, side_by_side or slots)) for matches in waves)
    return timedelta(seconds=max(turns, 1) * _match_seconds(batch))


def _match_seconds(batch: Batch) -> float:
    """Gives the mean of its latest matches, or until one has finished an estimate from its bots' speed."""
    finished = batch.matches.filter(status=Match.Status.FINISHED).values_list("started_at", "ended_at")
    if spans := [end - start for start, end in finished[:_RECENT_MATCHES] if start and end]:
        return fmean(span.total_seconds() for span in spans)
    if match := batch.matches.first():
        bots = Bot.objects.filter(versions__participations__match__batch=batch)
        return match.games * likely_game_seconds(match.terms, bots)
    return batch.league.seating.default_games * likely_game_seconds(batch.league.terms(), [])
