"""A series' coming dates, and its season table."""

from datetime import datetime
from itertools import count, islice
from typing import NamedTuple

from django.db.models import Case, Count, FloatField, Q, QuerySet, Sum, Value, When
from django.utils import timezone

from arena.bots.models import Bot
from arena.tournaments.models import LAST_EXTENSION, Entry, Series, Tournament
from arena.tournaments.times import nearest_instant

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


def coming_dates(series: Series) -> list[Date]:
    """Lists the next eight dates, with the skipped ones among them."""
    now = timezone.now()
    is_ahead = Q(status=Tournament.Status.SCHEDULED) | Q(
        status=Tournament.Status.CANCELLED, starts_at__gt=now, size=0
    )
    rows = series.tournaments.filter(is_ahead).annotate(**LAST_EXTENSION)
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
        if date in held or (held and date.is_skipped and date.starts_at < held[-1].starts_at)
    ]


class SeasonRow(NamedTuple):
    rank: int
    bot: Bot
    points: float
    played: int
    won: int


def season_count(series: Series) -> int:
    return len(series.season_starts) + 1


def season_tournaments(series: Series, season: int) -> QuerySet[Tournament]:
    """Gives those that started in a season, counted from 1, and whose result is public. The latest lead."""
    starts = [None, *map(datetime.fromisoformat, series.season_starts), None]
    since, until = starts[season - 1], starts[season]
    rows = series.tournaments.filter(status=Tournament.Status.FINISHED, hidden=False)
    within = (Q(started_at__gte=since) if since else Q()) & (Q(started_at__lt=until) if until else Q())
    return rows.filter(within).order_by("-started_at")


def season_table(series: Series, season: int) -> list[SeasonRow]:
    """Ranks the bots by their points, and then by their wins. Bots that share a place each get its points."""
    by_place = (When(rank=place, then=Value(float(each))) for place, each in enumerate(series.points, 1))
    placed = Entry.objects.filter(tournament__in=season_tournaments(series, season), rank__isnull=False)
    sums = (
        placed.order_by()
        .values_list("bot")
        .annotate(
            points=Sum(Case(*by_place, default=Value(0.0), output_field=FloatField())),
            played=Count("pk"),
            won=Count("pk", Q(rank=1)),
        )
    )
    totals = sorted(
        ((round(points, 2), won, played, bot) for bot, points, played, won in sums),
        key=lambda row: (-row[0], -row[1], row[3]),
    )
    bots = Bot.objects.select_related("owner").in_bulk([bot for *_, bot in totals])
    ranks: dict[tuple[float, int], int] = {}
    return [
        SeasonRow(ranks.setdefault((points, won), line), bots[bot], points, played, won)
        for line, (points, won, played, bot) in enumerate(totals, 1)
    ]
