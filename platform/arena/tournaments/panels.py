"""What tournaments show on the pages of a league and of a series."""

from typing import Any

from django.template import Context

from arena.tournaments.models import Tournament
from arena.tournaments.selectors.series import season_tournaments
from arena.tournaments.selectors.trophies import with_winners

_COMING_SHOWN, _PAST_SHOWN = 5, 20


def coming(page: Context) -> dict[str, Any] | None:
    unfinished = page["league"].tournaments.filter(status__in=Tournament.UNFINISHED)
    found = unfinished.order_by("starts_at")[:_COMING_SHOWN]
    return {"coming": found} if found else None


def under_way(page: Context) -> dict[str, Any]:
    return {"live": page["series"].tournaments.filter(status__in=Tournament.LIVE)}


def played(page: Context) -> dict[str, Any] | None:
    found = with_winners(season_tournaments(page["series"], page["season"]))[:_PAST_SHOWN]
    return {"played": found} if found else None
