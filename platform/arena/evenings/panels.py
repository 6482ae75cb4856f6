"""What evenings show on the pages of lower apps."""

from typing import Any

from django.template import Context

from arena.accounts.authentication import viewer
from arena.evenings.daily import daily_opponent, today
from arena.evenings.models import KIND, Evening
from arena.evenings.selectors import offered_evenings
from arena.series.kinds import dates_of

_PAST_SHOWN = 20


def offers(page: Context) -> dict[str, Any]:
    league = page["league"]
    return {
        "daily_opponent": daily_opponent(league),
        "evenings": offered_evenings(viewer(page["request"]), [league]),
    }


def at_the_table(page: Context) -> dict[str, Any] | None:
    human_game = page["human_game"]
    if (evening := Evening.objects.filter(attendees__deal_scores__game=human_game).first()) is None:
        return None
    evening.league = human_game.league
    return {"evening": evening, "deal": human_game.deal + 1, "is_todays": evening.day == today()}


def under_way(page: Context) -> dict[str, Any] | None:
    series = page["series"]
    return {"evenings": series.evenings.filter(status=Evening.Status.OPEN)} if series.kind == KIND else None


def played(page: Context) -> dict[str, Any] | None:
    found = (
        dates_of(page["series"]).played(page["season"])[:_PAST_SHOWN] if page["series"].kind == KIND else []
    )
    return {"evenings": found} if found else None
