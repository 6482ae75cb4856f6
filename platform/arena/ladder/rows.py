"""What the leaderboard shows in each row. A whole class keeps that page open, so rows are kept cheap."""

import functools
from collections.abc import Sequence
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import F, QuerySet
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from arena.bots.models import BENCHING_STREAK, house_gloss
from arena.ladder.charts import interval_bars
from arena.ladder.models import Rating
from arena.translation.coded_messages import language_title
from arena.web.live import drawn_once

_FIGURES = ("rank", "elo", "low", "high", "games", "provisional", "earlier_elo")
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


def with_their_bots(ratings: QuerySet[Rating]) -> QuerySet[Rating, Any]:
    """Reads each rating and its bot's details as a named tuple, which is quicker than five models."""
    return ratings.annotate(**_ABOUT_THE_BOT).values_list(*_FIGURES, *_ABOUT_THE_BOT, named=True)


def standings_table(found: Sequence[Any], *, is_staff: bool) -> SafeString:
    """Draws the table of rows from `with_their_bots`. Its cache key holds all that it shows."""

    def draw() -> SafeString:
        return render_to_string("ladder/standings.html", {"rows": leaderboard_rows(found, is_staff=is_staff)})

    return drawn_once(("standings", list(map(tuple, found)), is_staff), draw)


def leaderboard_rows(found: Sequence[Any], *, is_staff: bool) -> list[dict[str, Any]]:
    """Takes rows from `with_their_bots`. Figures are given as text, which templates needn't localise."""
    ratings = [Rating(**{name: getattr(row, name) for name in _FIGURES}) for row in found]
    title_of = functools.cache(language_title)
    first_provisional = next((rating for rating in ratings if rating.provisional), None)
    return [
        {
            "bot": {
                "id": row.bot_id,
                "name": row.name,
                "gloss": "" if row.owner else house_gloss(row.name),
                "owner": row.owner,
                "owner_has_page": row.owner_is_active,
                "language": title_of(row.language),
                "is_benched": row.faulty_streak >= BENCHING_STREAK,
                "is_reference": row.is_reference,
                "copy_of": row.copy_of if is_staff else "",
            },
            "id": str(row.bot_id),
            "rank": rating.rank,
            "is_provisional": rating.provisional,
            "is_first_provisional": rating is first_provisional,
            "bar": bar,
            "mood": "good" if rating.trend > 0 else "bad" if rating.trend < 0 else "quiet",
            "trend": f"{rating.trend:+d}" if rating.trend else "–",
            "games": intcomma(rating.games) if rating.games >= 1000 else str(rating.games),
            **{name: str(round(getattr(rating, name))) for name in ("elo", "margin", "low", "high")},
        }
        for row, rating, bar in zip(found, ratings, interval_bars(ratings), strict=True)
    ]
