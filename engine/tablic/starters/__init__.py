"""A commented bot to start from, in each language."""

from pathlib import Path

STARTERS = {
    folder.name: min(folder.glob("[Bb]ot.*")) for folder in sorted(Path(__file__).parent.glob("[a-z]*/"))
}
"""The file for each language's name."""
