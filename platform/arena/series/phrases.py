"""The texts of this app's log lines."""

from arena.translation.phrases import declare_phrase

SERIES_POINTS_SET = declare_phrase(
    "series_points_set", "Set the points of the series %(name)s to %(points)s."
)
SEASON_STARTED = declare_phrase("season_started", "Started a new season of the series %(name)s.")
SERIES_ENDED = declare_phrase("series_ended", "Ended the series %(name)s.")
