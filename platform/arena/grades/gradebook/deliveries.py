"""Whether each cell of the gradebook has reached the place that grades are sent to, if there is one."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from arena.grades.gradebook.table import Gradebook
from arena.leagues.models import League
from arena.web.hooks import Hook


class Delivery(NamedTuple):
    status: str
    """`arrived`, `waiting`, `failed`, or `withheld` for a grade that is not to be sent."""
    text: str


Deliveries = Mapping[tuple[str, str], Delivery]
"""By the student's key and the heading's key."""

DELIVERIES: Hook[Callable[[League, Gradebook], Deliveries]] = Hook()


def deliveries(league: League, book: Gradebook) -> list[list[Delivery | None]]:
    """Gives an item for each cell of each row."""
    found = {cell: each for of_book in DELIVERIES for cell, each in of_book(league, book).items()}
    return [[found.get((row.person.key, heading.key)) for heading in book.headings] for row in book.rows]
