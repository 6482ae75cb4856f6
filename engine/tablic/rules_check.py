"""Checks the JSON form of a rule set, with messages for the organiser who wrote it."""

from collections.abc import Mapping

from tablic.deck import RANKS, BadCard, card
from tablic.errors import BadRules
from tablic.light_typing import Any

KEYS = ("name", "values", "faces", "points", "most_cards", "sweep", "last_card_sweep", "challenges")
_MOST_VALUE = 20
_MOST_POINTS = 100
_LONGEST_NAME = 60


def checked(data: object) -> dict[str, Any]:
    """The same rule set with ranks and cards in canonical form."""
    data = _table("a rule set", data)
    for key in data:
        if key not in KEYS:
            raise BadRules(f"{key!r:.40} is not a rule; the rules are {', '.join(KEYS)}")
    for key in KEYS:
        if key not in data:
            raise BadRules(f"{key} is missing")
    name = data["name"]
    if not (isinstance(name, str) and name.strip() and len(name) <= _LONGEST_NAME and _is_one_line(name)):
        raise BadRules(f"name must be one line of 1 to {_LONGEST_NAME} characters")
    if data["faces"] not in ("value", "rank"):
        raise BadRules(f'faces must be "value" or "rank", not {data["faces"]!r:.40}')
    for key in ("most_cards", "sweep"):
        _whole_number(key, data[key], _MOST_POINTS)
    for key in ("last_card_sweep", "challenges"):
        if not isinstance(data[key], bool):
            raise BadRules(f"{key} must be true or false, not {data[key]!r:.40}")
    values, points = checked_values(data["values"]), checked_points(data["points"])
    if missing := [rank for rank in RANKS if rank not in values]:
        raise BadRules(f"values has nothing for {', '.join(missing)}")
    if not any(points.values()):
        raise BadRules("points: at least one card must score, or a game might never end")
    return {**data, "values": {rank: values[rank] for rank in RANKS}, "points": points}


def checked_values(data: object) -> dict[str, tuple[int, ...]]:
    values: dict[str, tuple[int, ...]] = {}
    for key, given in _table("values", data).items():
        rank = str(key).strip().upper().replace("10", "T")
        if len(rank) != 1 or rank not in RANKS:
            raise BadRules(f"values: {key!r:.40} is not a rank; the ranks are {' '.join(RANKS)}")
        if rank in values:
            raise BadRules(f"values: {rank} is given twice")
        listed = given if isinstance(given, list | tuple) else [given]
        if not 1 <= len(listed) <= (2 if rank == "A" else 1):
            raise BadRules(f"values.{rank} must hold one value; only an ace may have two")
        values[rank] = tuple(sorted({_whole_number(f"values.{rank}", each, _MOST_VALUE) for each in listed}))
    return values


def checked_points(data: object) -> dict[str, int]:
    points: dict[str, int] = {}
    for key, given in _table("points", data).items():
        try:
            scoring = card(key)
        except BadCard as error:
            raise BadRules(f"points: {error}") from None
        if scoring in points:
            raise BadRules(f"points: {scoring} is given twice")
        points[scoring] = _whole_number(f"points.{scoring}", given, _MOST_POINTS)
    return points


def _is_one_line(text: str) -> bool:
    """A no-break space, and the joiner inside an emoji, are fine in a name."""
    return text.replace("\xa0", "").replace("\u200d", "").isprintable()


def _table(name: str, data: object) -> Mapping[str, Any]:
    if not isinstance(data, Mapping):
        raise BadRules(f"{name} must be a table of keys and values, not {data!r:.40}")
    return data


def _whole_number(name: str, value: object, most: int) -> int:
    if type(value) is not int or not 0 <= value <= most:
        raise BadRules(f"{name} must be a whole number from 0 to {most}, not {value!r:.40}")
    return value
