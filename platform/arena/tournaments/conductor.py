"""Moves tournaments along."""


def advance_tournaments() -> None:
    """Starts what is due, and queues the matches that can be played."""
