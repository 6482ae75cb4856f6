from arena.tournaments.models.fixtures import Fixture, Meeting, Standings, meetings_in, plain_fixture
from arena.tournaments.models.series import ClosedSeason, Series
from arena.tournaments.models.tournaments import (
    LAST_EXTENSION,
    MAX_DEALS,
    MAX_NAME_LENGTH,
    SHARED_SETTINGS,
    Entry,
    Horizon,
    Tournament,
    format_choices,
)

__all__ = [
    "LAST_EXTENSION",
    "MAX_DEALS",
    "MAX_NAME_LENGTH",
    "SHARED_SETTINGS",
    "ClosedSeason",
    "Entry",
    "Fixture",
    "Horizon",
    "Meeting",
    "Series",
    "Standings",
    "Tournament",
    "format_choices",
    "meetings_in",
    "plain_fixture",
]
