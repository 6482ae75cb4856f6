from arena.tournaments.models.fixtures import Fixture, Meeting, Standings, meetings_in, plain_fixture
from arena.tournaments.models.series import ClosedSeason, Series
from arena.tournaments.models.stage import Stage
from arena.tournaments.models.tournaments import (
    LAST_EXTENSION,
    LONGEST_NAME,
    MOST_DEALS,
    SHARED_SETTINGS,
    Entry,
    Event,
    Horizon,
    Tournament,
    format_choices,
)

__all__ = [
    "LAST_EXTENSION",
    "LONGEST_NAME",
    "MOST_DEALS",
    "SHARED_SETTINGS",
    "ClosedSeason",
    "Entry",
    "Event",
    "Fixture",
    "Horizon",
    "Meeting",
    "Series",
    "Stage",
    "Standings",
    "Tournament",
    "format_choices",
    "meetings_in",
    "plain_fixture",
]
