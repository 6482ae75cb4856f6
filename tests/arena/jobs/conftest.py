from tests.arena.helpers.clock import stopped_clock  # noqa: F401
