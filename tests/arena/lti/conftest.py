from tests.arena.grades.conftest import course, hand_in  # noqa: F401
from tests.arena.helpers.clock import stopped_clock  # noqa: F401
from tests.arena.helpers.launches import platform  # noqa: F401
from tests.arena.tournaments.conftest import wait  # noqa: F401
