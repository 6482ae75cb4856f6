"""The tournaments of a series, and who took which place in them."""

from collections import defaultdict

from django.db.models import Q, QuerySet
from django.utils import timezone

from arena.series.kinds import Competitor, Season
from arena.series.models import Series
from arena.tournaments.models import Entry, Tournament


def cancelled_ahead() -> Q:
    """Selects the tournaments that were called off, and whose time has not come."""
    return Q(status=Tournament.Status.CANCELLED, starts_at__gt=timezone.now(), size=0)


def open_dates(series: Series) -> QuerySet[Tournament]:
    """Returns the dates that still follow the series' settings: scheduled ones, and skipped future ones."""
    return series.tournaments.filter(Q(status=Tournament.Status.SCHEDULED) | cancelled_ahead())


def season_tournaments(series: Series, season: Season) -> QuerySet[Tournament]:
    """Returns a season's tournaments whose result is public, the latest first."""
    rows = series.tournaments.filter(status=Tournament.Status.FINISHED, hidden=False)
    if season.since:
        rows = rows.filter(started_at__gte=season.since)
    if season.until:
        rows = rows.filter(started_at__lt=season.until)
    return rows.order_by("-started_at")


def season_bots(series: Series, season: Season) -> list[Competitor]:
    placed = Entry.objects.filter(tournament__in=season_tournaments(series, season), rank__isnull=False)
    ranks_of, last_entry = defaultdict(list), {}
    for entry_id, bot, rank in placed.order_by("tournament__started_at").values_list("pk", "bot", "rank"):
        ranks_of[bot].append(rank or 0)
        last_entry[bot] = entry_id
    entries = Entry.objects.select_related("bot", "owner_at_start").in_bulk(last_entry.values()).values()
    return [
        Competitor(
            each.bot_id,
            each.name,
            each.owner_name,
            each.shown_owner,
            each.bot.get_absolute_url(),
            ranks_of[each.bot_id],
        )
        for each in entries
    ]
