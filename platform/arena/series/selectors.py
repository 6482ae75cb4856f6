"""A series' coming dates, and its season table."""

import math
from datetime import datetime
from itertools import count, islice
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from arena.accounts.models import User
from arena.leagues.access import visible_leagues
from arena.series.kinds import Competitor, Season, dates_of
from arena.series.models import Repeatable, Series
from arena.web.times import nearest_instant

DATES_SHOWN = 8


class Date(NamedTuple):
    number: int
    starts_at: datetime
    deadline: datetime
    row: Repeatable | None
    """None until it is next, or is moved or skipped."""

    @property
    def is_skipped(self) -> bool:
        return bool(self.row and not self.row.is_scheduled)


def visible_series(user: User | None) -> QuerySet[Series]:
    return Series.objects.filter(league__in=visible_leagues(user)).select_related("league")


def usual_times(series: Series, number: int) -> list[datetime]:
    """Gives the times of a date that nobody has moved."""
    start, deadline, *others = (nearest_instant(each, series.zone) for each in series.local_times(number))
    return [start, min(deadline, start), *others]


def coming_dates(series: Series) -> list[Date]:
    """Lists the next eight dates, with the skipped ones among them."""
    now, rows = timezone.now(), dates_of(series)
    dates = [Date(each.date_number, each.expected_start, each.times[1], each) for each in rows.open()]
    if not series.ended_at:
        taken = set(rows.all().values_list("date_number", flat=True))
        free = (
            (number, usual_times(series, number))
            for number in count(series.first_number)
            if number not in taken
        )
        ahead = (Date(number, start, deadline, None) for number, (start, deadline, *_) in free if start > now)
        dates += islice(ahead, DATES_SHOWN)
    dates.sort(key=lambda date: date.starts_at)
    held = [date for date in dates if not date.is_skipped][:DATES_SHOWN]
    return [
        date
        for date in dates
        if date in held or (date.is_skipped and not series.ended_at and date.starts_at < held[-1].starts_at)
    ]


class SeasonRow(NamedTuple):
    rank: int
    competitor: Competitor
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


def season_table(series: Series, season: Season) -> list[SeasonRow]:
    """Ranks the competitors by their points, and then by their wins. A shared place gives each its points."""
    by_place = dict(enumerate(season.points, 1))

    def total(each: Competitor) -> tuple[float, int]:
        return round(math.fsum(by_place.get(rank, 0) for rank in each.ranks), 2), each.ranks.count(1)

    by_id = sorted(dates_of(series).competitors(season))
    first_lines: dict[tuple[float, int], int] = {}
    rows = []
    for line, each in enumerate(sorted(by_id, key=total, reverse=True), 1):
        points, won = total(each)
        rows.append(
            SeasonRow(first_lines.setdefault((points, won), line), each, points, len(each.ranks), won)
        )
    return rows
