"""The arithmetic of capturing, done on multisets so that a crowded table stays cheap."""

from tablic.capture.capture import POINT_WEIGHT, SMALL_TABLE, Capture, every_pick, ways_to_pick
from tablic.capture.taker import FULL, INVALID, SHORT

__all__ = ["FULL", "INVALID", "POINT_WEIGHT", "SHORT", "SMALL_TABLE", "Capture", "every_pick", "ways_to_pick"]
