"""For working in a notebook: matches between plain functions and any BOT, and positions from records.

It is not in the sandbox, so a cell that uses it must stay off the site. See docs/authors/notebooks.md.
"""

from tablic.lab.playing import match
from tablic.lab.positions import view_at
from tablic.lab.result import MatchResult

__all__ = ["MatchResult", "match", "view_at"]
