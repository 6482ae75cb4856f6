"""What the leaderboard shows in each row. A whole class keeps that page open, so rows are kept cheap."""

import functools
from collections.abc import Sequence
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import F, QuerySet

from arena.bots.models import BENCHING_STREAK, house_gloss
from arena.ladder.charts import interval_bars
from arena.ladder.models import Rating
from arena.translation.coded_messages import language_title

_ABOUT_THE_BOT = {
    "bot_id": F("version__bot"),
    "name": F("version__bot__name"),
    "owner": F("version__bot__owner__username"),
    "owner_is_active": F("version__bot__owner__is_active"),
    "is_reference": F("version__bot__is_reference"),
    "copy_of": F("version__copy_of"),
    "faulty_streak": F("version__faulty_streak"),
    "language": F("version__source__language"),
}


def with_their_bots(ratings: QuerySet[Rating]) -> QuerySet[Rating]:
    """Adds the bot's details as plain columns, which is quicker than loading four more models a row."""
    return ratings.select_related(None).annotate(**_ABOUT_THE_BOT)


def leaderboard_rows(ratings: Sequence[Any], *, is_staff: bool) -> list[dict[str, Any]]:
    """Takes ratings from `with_their_bots`. Figures are given as text, which templates needn't localise."""
    title_of = functools.cache(language_title)
    first_provisional = next((rating for rating in ratings if rating.provisional), None)
    return [
        {
            "bot": {
                "id": rating.bot_id,
                "name": rating.name,
                "gloss": "" if rating.owner else house_gloss(rating.name),
                "owner": rating.owner,
                "owner_has_page": rating.owner_is_active,
                "language": title_of(rating.language),
                "is_benched": rating.faulty_streak >= BENCHING_STREAK,
                "is_reference": rating.is_reference,
                "copy_of": rating.copy_of if is_staff else "",
            },
            "id": str(rating.bot_id),
            "rank": rating.rank,
            "is_provisional": rating.provisional,
            "is_first_provisional": rating is first_provisional,
            "bar": bar,
            "mood": "good" if rating.trend > 0 else "bad" if rating.trend < 0 else "quiet",
            "trend": f"{rating.trend:+d}" if rating.trend else "–",
            "games": intcomma(rating.games) if rating.games >= 1000 else str(rating.games),
            **{name: str(round(getattr(rating, name))) for name in ("elo", "margin", "low", "high")},
        }
        for rating, bar in zip(ratings, interval_bars(ratings), strict=True)
    ]
