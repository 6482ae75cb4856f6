"""Closing runs: the frozen versions of a league, played for a final sheet."""
