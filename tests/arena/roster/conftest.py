from tests.arena.grades.conftest import assistant, course, hand_in, wait  # noqa: F401
