from tests.arena.helpers.clock import stopped_clock  # noqa: F401
from tests.arena.tournaments.conftest import bots, no_games, wait  # noqa: F401
