"""The geometry of the SVG charts, in percent of their size."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from arena.ladder.models import PastRating, Rating

_MOST_LABELS = 8


def interval_bars(ratings: Sequence[Rating]) -> list[dict[str, str]]:
    """On a scale that the rows share."""
    left = min((rating.low for rating in ratings), default=0)
    span = max((rating.high for rating in ratings), default=0) - left or 1
    return [
        {end: f"{2 + 96 * (getattr(rating, end) - left) / span:.1f}%" for end in ("low", "elo", "high")}
        for rating in ratings
    ]


def history_chart(points: Sequence[PastRating]) -> dict[str, Any] | None:
    """Points are evenly spaced, since matches come in bursts. Each run of one version is a line in a band."""
    if len(points) < 2:
        return None
    # A first match's interval is so wide that it would flatten the rest, so the band may run off the chart.
    bottom = min(points[-1].low, *(point.elo for point in points)) - 30
    top = max(points[-1].high, *(point.elo for point in points)) + 30

    def y(elo: float) -> float:
        return round(100 * (top - elo) / (top - bottom), 1)

    placed = [(round(100 * index / (len(points) - 1), 1), point) for index, point in enumerate(points)]
    runs, last_label = [], -math.inf
    for number, grouped in groupby(placed, lambda each: each[1].version.number):
        run = list(grouped)
        band = [(x, point.high) for x, point in run] + [(x, point.low) for x, point in reversed(run)]
        is_labelled = run[0][0] - last_label >= 100 / _MOST_LABELS
        last_label = run[0][0] if is_labelled else last_label
        runs.append(
            {
                "label": f"v{number}" if is_labelled else "",
                "x": f"{run[0][0]}%",
                "at_right": run[0][0] > 90,
                "line": " ".join(f"{x},{y(point.elo)}" for x, point in (run[0], *run)),
                "band": " ".join(f"{x},{y(elo)}" for x, elo in band),
            }
        )
    step = next(step for step in (25, 50, 100, 200, 500, 1000, 10_000) if (top - bottom) / step <= 5)
    ticks = [(elo, f"{y(elo)}%") for elo in range(math.ceil(bottom / step) * step, math.ceil(top), step)]
    return {"runs": runs, "ticks": ticks, "first": points[0], "last": points[-1]}
