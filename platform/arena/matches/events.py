"""The kinds of event that a match can be part of, which the API names and filters by."""

from typing import NamedTuple

from arena.web.hooks import Hook


class MatchEvent(NamedTuple):
    name: str
    """Of the API's field, and of its filter."""
    relation: str
    """From a match to the one row that ties it to its event."""
    id_field: str
    """That row's field with the event's id."""


MATCH_EVENTS: Hook[MatchEvent] = Hook()
