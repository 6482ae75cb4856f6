from arena.tournaments.models.fixtures import Fixture, Meeting, Standings, meetings_in, plain_fixture
from arena.tournaments.models.tournaments import (
    KIND,
    LAST_EXTENSION,
    MAX_DEALS,
    SHARED_SETTINGS,
    Entry,
    Horizon,
    Marks,
    Tournament,
    format_choices,
)

__all__ = [
    "KIND",
    "LAST_EXTENSION",
    "MAX_DEALS",
    "SHARED_SETTINGS",
    "Entry",
    "Fixture",
    "Horizon",
    "Marks",
    "Meeting",
    "Standings",
    "Tournament",
    "format_choices",
    "meetings_in",
    "plain_fixture",
]
