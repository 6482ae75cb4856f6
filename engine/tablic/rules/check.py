"""Checks the JSON form of a rule set, with messages for the organiser who wrote it."""

from collections.abc import Mapping

from tablic.deck import RANKS, BadCard, card
from tablic.errors import BadRules
from tablic.light_typing import Any
from tablic.messages import message

KEYS = ("name", "values", "faces", "points", "most_cards", "sweep", "last_card_sweep", "challenges")
_MAX_CARD_VALUE = 20
_MAX_POINTS = 100
_MAX_NAME_LENGTH = 60


def checked(data: object) -> dict[str, Any]:
    """Returns the same rule set with ranks and cards in canonical form."""
    data = _table(message("a_rule_set"), data)
    for key in data:
        if key not in KEYS:
            raise BadRules(message("unknown_rule", given=f"{key!r:.40}", rules=", ".join(KEYS)))
    for key in KEYS:
        if key not in data:
            raise BadRules(message("missing_rule", name=key))
    name = data["name"]
    if not (isinstance(name, str) and name.strip() and len(name) <= _MAX_NAME_LENGTH and _is_one_line(name)):
        raise BadRules(message("wrong_name", most=_MAX_NAME_LENGTH))
    if data["faces"] not in ("value", "rank"):
        raise BadRules(message("wrong_faces", given=f"{data['faces']!r:.40}"))
    for key in ("most_cards", "sweep"):
        _whole_number(key, data[key], _MAX_POINTS)
    for key in ("last_card_sweep", "challenges"):
        if not isinstance(data[key], bool):
            raise BadRules(message("not_a_boolean", name=key, given=f"{data[key]!r:.40}"))
    values, points = checked_values(data["values"]), checked_points(data["points"])
    if missing := [rank for rank in RANKS if rank not in values]:
        raise BadRules(message("missing_values", ranks=", ".join(missing)))
    if not any(points.values()):
        raise _wrong("points", message("nothing_scores"))
    return {**data, "values": {rank: values[rank] for rank in RANKS}, "points": points}


def checked_values(data: object) -> dict[str, tuple[int, ...]]:
    values: dict[str, tuple[int, ...]] = {}
    for key, given in _table("values", data).items():
        rank = str(key).strip().upper().replace("10", "T")
        if len(rank) != 1 or rank not in RANKS:
            raise _wrong("values", message("not_a_rank", given=f"{key!r:.40}", ranks=" ".join(RANKS)))
        if rank in values:
            raise _wrong("values", message("given_twice", card=rank))
        listed = given if isinstance(given, list | tuple) else [given]
        if not 1 <= len(listed) <= (2 if rank == "A" else 1):
            raise BadRules(message("too_many_values", rank=rank))
        values[rank] = tuple(
            sorted({_whole_number(f"values.{rank}", each, _MAX_CARD_VALUE) for each in listed})
        )
    return values


def checked_points(data: object) -> dict[str, int]:
    points: dict[str, int] = {}
    for key, given in _table("points", data).items():
        try:
            scoring = card(key)
        except BadCard as error:
            raise _wrong("points", error.text) from None
        if scoring in points:
            raise _wrong("points", message("given_twice", card=scoring))
        points[scoring] = _whole_number(f"points.{scoring}", given, _MAX_POINTS)
    return points


def _wrong(key: str, problem: str) -> BadRules:
    return BadRules(message("about", subject=key, problem=problem))


def _is_one_line(text: str) -> bool:
    """Tells whether a name is one printable line.

    A no-break space, and the joiner inside an emoji, are fine in a name.
    """
    return text.replace("\xa0", "").replace("\u200d", "").isprintable()


def _table(name: str, data: object) -> Mapping[str, Any]:
    if not isinstance(data, Mapping):
        raise BadRules(message("not_a_mapping", name=name, given=f"{data!r:.40}"))
    return data


def _whole_number(name: str, value: object, maximum: int) -> int:
    if type(value) is not int or not 0 <= value <= maximum:
        raise BadRules(message("not_a_whole_number", name=name, most=maximum, given=f"{value!r:.40}"))
    return value
