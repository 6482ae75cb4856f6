"""What tournaments show on the pages of lower apps."""

from typing import Any

from django.template import Context

from arena.accounts.models import User
from arena.leagues.events import PODIUM_SIZE
from arena.leagues.notices import unread_notices
from arena.tournaments.models import Tournament
from arena.tournaments.selectors.series import season_tournaments
from arena.tournaments.selectors.trophies import with_winners

_COMING_SHOWN, _PAST_SHOWN = 5, 20
_NOTICES_SHOWN, _TROPHIES_SHOWN = 2, 24


def coming(page: Context) -> dict[str, Any] | None:
    unfinished = page["league"].tournaments.filter(status__in=Tournament.UNFINISHED)
    found = unfinished.order_by("starts_at")[:_COMING_SHOWN]
    return {"coming": found} if found else None


def under_way(page: Context) -> dict[str, Any]:
    return {"live": page["series"].tournaments.filter(status__in=Tournament.LIVE)}


def played(page: Context) -> dict[str, Any] | None:
    found = with_winners(season_tournaments(page["series"], page["season"]))[:_PAST_SHOWN]
    return {"played": found} if found else None


def notices(page: Context) -> dict[str, Any] | None:
    user = getattr(page.get("request"), "user", None)  # an error page may have neither
    if not isinstance(user, User):
        return None
    unread = unread_notices(user)
    shown = list(unread[:_NOTICES_SHOWN])
    return {"notices": shown, "more": unread[_NOTICES_SHOWN:].count() if len(shown) == _NOTICES_SHOWN else 0}


def trophies(page: Context) -> dict[str, Any]:
    won = page["bot"].entries.filter(rank__lte=PODIUM_SIZE).select_related("tournament")
    best_first = list(won.order_by("rank", "-tournament"))
    return {"trophies": best_first[:_TROPHIES_SHOWN], "more": best_first[_TROPHIES_SHOWN:]}
