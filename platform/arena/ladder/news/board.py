"""The leaderboard's rows, as the news reads them."""

import math
from datetime import datetime
from typing import NamedTuple

from django.db.models import F, QuerySet

from arena.ladder.models import Rating


class Row(NamedTuple):
    bot: int
    name: str
    owner: int | None
    is_reference: bool
    version: int
    number: int
    uploaded_at: datetime
    elo: float
    margin: float
    is_provisional: bool

    @property
    def is_an_authors(self) -> bool:
        return self.owner is not None and not self.is_reference

    def is_clearly_above(self, other: "Row") -> bool:
        """Says whether the gap lies outside the 95% interval of the difference."""
        return self.elo - other.elo > math.hypot(self.margin, other.margin)


def rows_of(ratings: QuerySet[Rating]) -> list[Row]:
    of_the_bot = ("version__bot", "version__bot__name", "version__bot__owner", "version__bot__is_reference")
    of_the_version = ("version", "version__number", "version__created_at")
    margin = (F("high") - F("low")) / 2
    return [
        Row(*each) for each in ratings.values_list(*of_the_bot, *of_the_version, "elo", margin, "provisional")
    ]
