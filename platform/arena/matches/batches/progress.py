"""How far along a batch is, and when it should end."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta
from statistics import fmean
from typing import NamedTuple

from django.db.models import Count
from django.utils import timezone
from django.utils.translation import pgettext

from arena.bots.models import Bot
from arena.matches.batches.planner import PLANNERS
from arena.matches.durations import likely_game_seconds, total_slots
from arena.matches.models import Batch, Match

LADDER_WEIGHT = 1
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
            "running": pgettext("a batch of matches", "running"),
            "finished": pgettext("a batch of matches", "finished"),
            "cancelled": pgettext("a batch of matches", "cancelled"),
            "incomplete": pgettext("a batch of matches", "incomplete"),
        }[self.status]


def progress(batch: Batch, *, side_by_side: int | None = None) -> Progress:
    """Reports a batch's progress. `side_by_side` is the most matches that it plays in parallel."""
    counts = Counter(dict(batch.matches.order_by().values_list("status").annotate(Count("pk"))))
    unqueued = 0 if batch.cancelled else batch.unqueued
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
    """Estimates the time to play some waves of matches, where each wave waits for the one before."""
    slots = total_slots() * _share_of_workers(batch)
    at_a_time = min(slots, side_by_side or slots)
    turns = sum(max(matches / at_a_time, 1) for matches in waves if matches)
    return timedelta(seconds=max(turns, 1) * match_seconds(batch))


def _share_of_workers(batch: Batch) -> float:
    """Gives the part of the slots that the dispatcher leaves a batch, beside what else is being played."""
    weights = {Match.Kind.LADDER: LADDER_WEIGHT} | {each.kind: each.weight for each in PLANNERS}
    under_way = Match.objects.filter(status__in=Match.UNFINISHED, kind__in=weights).order_by()
    rivals = Counter(
        kind for kind, _ in {*under_way.values_list("kind", "batch").distinct(), (batch.kind, batch.pk)}
    )
    return (
        weights[Match.Kind(batch.kind)]
        / sum(weights[Match.Kind(kind)] for kind in rivals)
        / rivals[batch.kind]
    )


def match_seconds(batch: Batch) -> float:
    """Gives the mean of its latest matches, or until one has finished an estimate from its bots' speed."""
    finished = batch.matches.filter(status=Match.Status.FINISHED).values_list("started_at", "ended_at")
    if spans := [end - start for start, end in finished[:_RECENT_MATCHES] if start and end]:
        return fmean(span.total_seconds() for span in spans)
    if match := batch.matches.first():
        bots = Bot.objects.filter(versions__participations__match__batch=batch)
        return match.games * likely_game_seconds(match.terms, bots)
    return batch.league.seating.default_games * likely_game_seconds(batch.league.terms(), [])
