"""The geometry of the SVG charts, in percent of their size."""

import math
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from typing import Any

from arena.ladder.models import PastRating, Rating

_MAX_LABELS = 8
_MAX_POINTS = 300


def interval_bars(ratings: Sequence[Rating]) -> list[dict[str, str]]:
    """Places each rating's interval on one scale that all the rows share."""
    left = min((rating.low for rating in ratings), default=0)
    span = max((rating.high for rating in ratings), default=0) - left or 1
    return [
        {end: f"{2 + 96 * (getattr(rating, end) - left) / span:.1f}%" for end in ("low", "elo", "high")}
        for rating in ratings
    ]


def history_chart(points: Sequence[PastRating]) -> dict[str, Any] | None:
    """Draws a bot's ratings: a line and a band for each version. Points are evenly spaced, not by time."""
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
        is_labelled = run[0][0] - last_label >= 100 / _MAX_LABELS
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
    return {"runs": runs, "ticks": _ticks(bottom, top, 5), "first": points[0], "last": points[-1]}


def race_chart(histories: Sequence[Sequence[PastRating]]) -> dict[str, Any] | None:
    """Draws several bots' histories as a line each. Fits are evenly spaced, since matches come in bursts."""
    moments = sorted({_moment(point) for points in histories for point in points})
    if len(moments) < 2:
        return None
    across = {moment: round(100 * index / (len(moments) - 1), 1) for index, moment in enumerate(moments)}
    # A bot's first estimates swing so widely that they would flatten the rest, so they may run off the chart.
    steady = [point.elo for points in histories for point in points[len(points) // 4 :]]
    bottom, top = min(steady) - 30, max(steady) + 30

    def y(elo: float) -> float:
        return round(100 * (top - elo) / (top - bottom), 1)

    def line(points: Sequence[PastRating]) -> str:
        corners = [(across[_moment(point)], y(point.elo)) for point in points]
        return " ".join(f"{x},{height}" for x, height in [*corners, (100, corners[-1][1])])

    return {
        "lines": [line(points) if points else "" for points in histories],
        "ticks": _ticks(bottom, top, 7),
        "times": [moments[0], moments[len(moments) // 2], moments[-1]],
    }


def _moment(point: PastRating) -> datetime:
    """Returns a point's time to the second, since the points of one fit are stored microseconds apart."""
    return point.at.replace(microsecond=0)


def _ticks(bottom: float, top: float, max_ticks: int) -> list[tuple[int, str]]:
    """Returns round ratings, each with its distance from the top."""
    step = next(step for step in (25, 50, 100, 200, 500, 1000, 10_000) if (top - bottom) / step <= max_ticks)
    levels = range(math.ceil(bottom / step) * step, math.ceil(top), step)
    return [(elo, f"{100 * (top - elo) / (top - bottom):.1f}%") for elo in levels]


def thinned(points: list[PastRating]) -> list[PastRating]:
    """Thins a long history out evenly, and keeps both its ends."""
    if len(points) <= _MAX_POINTS:
        return points
    return [points[index * (len(points) - 1) // (_MAX_POINTS - 1)] for index in range(_MAX_POINTS)]
