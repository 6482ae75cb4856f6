import pytest

from tests.arena.conftest import Person
from tests.arena.helpers.clock import stopped_clock  # noqa: F401
from tests.arena.helpers.launches import platform  # noqa: F401
from tests.arena.helpers.results import made_up_version
from tests.arena.tournaments.conftest import wait  # noqa: F401


@pytest.fixture
def course(teacher, ana, boris):
    league = teacher.new_league(name="Algorithms")
    for student in (ana, boris):
        student.join(league)
    return league


@pytest.fixture
def assistant(course):
    person = Person("assistant")
    person.join(course)
    course.memberships.filter(user=person.user).update(is_assistant=True)
    return person


@pytest.fixture
def hand_in(course):
    return lambda student, name: made_up_version(course, student.user, name)
