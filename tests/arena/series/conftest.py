from tests.arena.tournaments.conftest import bots, no_games, wait  # noqa: F401
