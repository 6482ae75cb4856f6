"""The arithmetic of capturing, done on multisets so that a crowded table stays cheap."""

from tablic.capture.capture import CARD_WEIGHT, POINT_WEIGHT, Capture, every_pick, ways_to_pick
from tablic.capture.taker import FULL, INVALID, SHORT

__all__ = ["CARD_WEIGHT", "FULL", "INVALID", "POINT_WEIGHT", "SHORT", "Capture", "every_pick", "ways_to_pick"]
