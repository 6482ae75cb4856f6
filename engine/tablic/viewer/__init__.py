"""The card table in a browser, for `tablic show --html` and the site alike."""

from pathlib import Path

STATIC = Path(__file__).with_name("static")
"""Holds `viewer/`, the scripts and styles."""
