"""A series' coming dates, and its season table."""

import math
from collections import defaultdict
from datetime import datetime
from itertools import count, islice
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from arena.tournaments.models import LAST_EXTENSION, Entry, Series, Tournament
from arena.web.times import nearest_instant

DATES_SHOWN = 8


class Date(NamedTuple):
    number: int
    starts_at: datetime
    deadline: datetime
    tournament: Tournament | None
    """None until it is next, or is moved or skipped."""

    @property
    def is_skipped(self) -> bool:
        return bool(self.tournament and self.tournament.status == Tournament.Status.CANCELLED)


def usual_times(series: Series, number: int) -> list[datetime]:
    return [nearest_instant(each, series.zone) for each in series.local_times(number)]


def cancelled_ahead() -> Q:
    """Selects the tournaments that were called off, and whose time has not come."""
    return Q(status=Tournament.Status.CANCELLED, starts_at__gt=timezone.now(), size=0)


def open_dates(series: Series) -> QuerySet[Tournament]:
    """Gives the tournaments that follow the series: the scheduled, and the skipped that can be restored."""
    return series.tournaments.filter(Q(status=Tournament.Status.SCHEDULED) | cancelled_ahead())


def coming_dates(series: Series) -> list[Date]:
    """Lists the next eight dates, with the skipped ones among them."""
    now = timezone.now()
    rows = open_dates(series).annotate(**LAST_EXTENSION)
    dates = [Date(each.date_number, each.expected_start, each.deadline, each) for each in rows]
    if not series.ended_at:
        taken = set(series.tournaments.values_list("date_number", flat=True))
        free = (
            (number, usual_times(series, number))
            for number in count(series.first_number)
            if number not in taken
        )
        ahead = (
            Date(number, start, min(deadline, start), None)
            for number, (start, deadline, *_) in free
            if start > now
        )
        dates += islice(ahead, DATES_SHOWN)
    dates.sort(key=lambda date: date.starts_at)
    held = [date for date in dates if not date.is_skipped][:DATES_SHOWN]
    return [
        date
        for date in dates
        if date in held or (date.is_skipped and not series.ended_at and date.starts_at < held[-1].starts_at)
    ]


class Season(NamedTuple):
    number: int
    since: datetime | None
    until: datetime | None
    """None for the present one."""
    points: list[float]


class SeasonRow(NamedTuple):
    rank: int
    entry: Entry
    """The bot's last of the season, which has its name and owner as they were then."""
    points: float
    played: int
    won: int


def seasons_of(series: Series) -> list[Season]:
    """Lists its seasons. The present one is the last."""
    ends: list[tuple[datetime | None, list[float]]] = [
        *series.closed_seasons.values_list("closed_at", "points"),
        (None, series.points),
    ]
    return [Season(at + 1, ends[at - 1][0] if at else None, *end) for at, end in enumerate(ends)]


def season_tournaments(series: Series, season: Season) -> QuerySet[Tournament]:
    """Gives those that started in a season, and whose result is public. The latest lead."""
    rows = series.tournaments.filter(status=Tournament.Status.FINISHED, hidden=False)
    if season.since:
        rows = rows.filter(started_at__gte=season.since)
    if season.until:
        rows = rows.filter(started_at__lt=season.until)
    return rows.order_by("-started_at")


def season_table(series: Series, season: Season) -> list[SeasonRow]:
    """Ranks the bots by their points, and then by their wins. Bots that share a place each get its points."""
    placed = Entry.objects.filter(tournament__in=season_tournaments(series, season), rank__isnull=False)
    ranks_of, last_entry = defaultdict(list), {}
    for entry_id, bot, rank in placed.order_by("tournament__started_at").values_list("pk", "bot", "rank"):
        ranks_of[bot].append(rank)
        last_entry[bot] = entry_id
    by_place = dict(enumerate(season.points, 1))
    totals = {
        bot: (round(math.fsum(by_place.get(rank or 0, 0) for rank in ranks), 2), ranks.count(1))
        for bot, ranks in ranks_of.items()
    }
    entries = Entry.objects.select_related("bot", "owner_at_start").in_bulk(last_entry.values())
    first_lines: dict[tuple[float, int], int] = {}
    rows = []
    for line, bot in enumerate(sorted(sorted(totals), key=totals.__getitem__, reverse=True), 1):
        points, won = totals[bot]
        rank = first_lines.setdefault((points, won), line)
        rows.append(SeasonRow(rank, entries[last_entry[bot]], points, len(ranks_of[bot]), won))
    return rows
