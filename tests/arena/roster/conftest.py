from tests.arena.grades.conftest import assistant, course, hand_in, wait  # noqa: F401
from tests.arena.helpers.clock import stopped_clock  # noqa: F401
