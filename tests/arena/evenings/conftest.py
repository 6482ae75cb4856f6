from tests.arena.helpers.clock import stopped_clock  # noqa: F401
from tests.arena.play.tables import dealer, new_dealer  # noqa: F401
from tests.arena.tournaments.conftest import wait  # noqa: F401
