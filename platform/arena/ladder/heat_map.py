"""A whole league's results on one square, with the best at the top left."""

import math
from bisect import bisect
from collections import defaultdict
from typing import Any

from django.db.models import F, Sum

from arena.ladder.selectors import CROSSTABLE_SIZE
from arena.leagues.models import League
from arena.matches.models import HeadToHead

MAX_CELLS = 120
"""Along a side. In a larger league, a cell adds up several neighbouring ranks."""
_STEPS = (20, 35, 45, 55.01, 65.01, 80.01)


def heat_of(percent: float) -> int:
    """Returns the shade for a share of wins, from 0 to 6."""
    return bisect(_STEPS, percent)


def heat_map(league: League, bots: int) -> dict[str, Any]:
    """Draws each shade as one path, in units of a rank."""
    band = math.ceil(bots / MAX_CELLS)
    pairs = HeadToHead.objects.filter(
        league=league, batch=None, first__rating__rank__isnull=False, second__rating__rank__isnull=False
    )
    cells = pairs.values_list(
        (F("first__rating__rank") - 1) / band, (F("second__rating__rank") - 1) / band
    ).annotate(Sum("first_wins"), Sum("games"))
    wins: defaultdict[tuple[int, int], float] = defaultdict(float)
    for row, column, won, games in cells:
        wins[row, column] += won
        wins[column, row] += games - won
    paths: defaultdict[int, list[str]] = defaultdict(list)
    for (row, column), won in wins.items():
        if games := won + wins[column, row]:
            paths[heat_of(100 * won / games)].append(f"M{column * band} {row * band}h{band}v{band}h-{band}z")
    return {
        "size": bots,
        "band": band,
        "pages": bots / CROSSTABLE_SIZE,
        "paths": [(heat, "".join(squares)) for heat, squares in sorted(paths.items())],
    }
