"""Reads a person from a launch, or from a course's list of members."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from arena.leagues.models import Role
from arena.lti.models import MAX_ID_LENGTH
from arena.roster.models import Student

_IN_A_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_TEST_STUDENT = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
# Canvas gives an assistant the instructor's role too, so order matters. Moodle's lists use short names.
_ROLES = [
    (Role.ASSISTANT, {f"{_IN_A_COURSE}/Instructor#TeachingAssistant", "TeachingAssistant"}),
    (Role.ORGANISER, {f"{_IN_A_COURSE}#Instructor", "Instructor"}),
    (Role.PLAYER, {f"{_IN_A_COURSE}#Learner", "Learner"}),
]


class Person(NamedTuple):
    subject: str
    role: str
    """Their role in the league. Empty for an observer, an outsider or a test student."""
    details: dict[str, str]
    """The fields of a class list's row that the platform has given. They never say who the person is."""


def read_person(
    subject: object, roles: Sequence[str], claims: Mapping[str, Any], student_id: object
) -> Person:
    """Raises ValueError for a subject that can't be an id."""
    given = {name: claims.get(name) for name in ("given_name", "family_name", "email")}
    if not (given["given_name"] or given["family_name"]):
        given["given_name"] = claims.get("name")
    if not str(student_id).startswith("$"):  # Canvas leaves the variable's name where it has no value
        given["student_id"] = student_id
    details = {
        name: plain(value, getattr(Student._meta.get_field(name), "max_length", 0))
        for name, value in given.items()
    }
    return Person(
        identifier(subject), _role(roles), {name: value for name, value in details.items() if value}
    )


def _role(roles: Sequence[str]) -> str:
    """Counts only roles in the course. Those in the institution or the system give nothing."""
    if _TEST_STUDENT in roles:
        return ""
    return next((role.value for role, names in _ROLES if names.intersection(roles)), "")


def identifier(given: object) -> str:
    text = str(given) if isinstance(given, str | int) else ""
    if not (0 < len(text) <= MAX_ID_LENGTH and text.isprintable()):
        raise ValueError(f"{given!r:.60} is not an id")
    return text


def plain(given: object, max_length: int) -> str:
    """Makes one line of visible text out of what a platform has sent."""
    text = " ".join(str(given).split()) if isinstance(given, str | int) else ""
    return "".join(filter(str.isprintable, text[:max_length]))
