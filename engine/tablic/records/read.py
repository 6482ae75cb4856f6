"""Reads a record and checks its shape, so that whatever uses it can rely on that."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bots_sandbox.limits import MIB
from tablic.deck import BadCard, Card, card
from tablic.files import BadFile, read_text
from tablic.records.write import FORMAT

Record = dict[str, Any]
MAX_BYTES = 256 * MIB


class BadRecord(ValueError):
    """A record that doesn't hold. The message names the place, and what is wrong there."""


_MOVE = {"seat": int, "card": Card, "take": [Card], "challenged": ({"by": int, "take": [Card]},)}
_ROUND = {"leader": int, "deck": [Card], "points": ([int],), "moves": [_MOVE]}
_GAME = {
    "deal": int,
    "seats": [int],
    "scores": [int],
    "places": [int],
    "winner": (int,),
    "fault": ({"seat": int, "kind": str, "message": str},),
    "rounds": [_ROUND],
}
_RECORD = {
    "rules": {},
    "players": int,
    "teams": bool,
    "target": int,
    "seed": str,
    "bots": [str],
    "games": [_GAME],
}
_NAMES = {int: "a whole number", str: "text", bool: "true or false", list: "a list", dict: "an object"}


def read_record(path: Path) -> Record:
    return checked_record(read_json(lambda: read_text(path, MAX_BYTES)))


def read_json(read: Callable[[], str]) -> object:
    try:
        return json.loads(read())
    except BadFile as error:
        raise BadRecord(f"the file {error}") from None
    except json.JSONDecodeError as error:
        raise BadRecord(
            f"line {error.lineno}, column {error.colno}: this is not JSON ({error.msg})"
        ) from None
    except RecursionError:
        raise BadRecord("the file is nested too deeply to be a record") from None
    except ValueError:
        raise BadRecord("the file holds a number that is too long") from None


def checked_record(data: object) -> Record:
    """Returns the record with its cards in canonical form, and null for what may be left out."""
    if not isinstance(data, dict) or "format" not in data:
        raise BadRecord('this is not a match record: it has no "format"')
    if type(data["format"]) is not int or data["format"] != FORMAT:
        raise BadRecord(f"format: this version reads format {FORMAT}, not {data['format']!r:.20}")
    record: Record = checked_shape(data, _RECORD, "")
    return record


def checked_shape(value: Any, shape: Any, place: str) -> Any:
    """Checks a value against a shape.

    There a dict is an object, a list holds the shape of its items, and a tuple marks what may be null.
    """
    if isinstance(shape, tuple):
        return None if value is None else checked_shape(value, shape[0], place)
    if shape is Card:
        try:
            return card(value)
        except BadCard as error:
            raise BadRecord(f"{place}: {error}") from None
    kind: Any = shape if isinstance(shape, type) else type(shape)
    if type(value) is not kind:
        found = "it is missing or null" if value is None else f"found {value!r:.40}"
        raise BadRecord(f"{place}: expected {_NAMES[kind]}, but {found}")
    if kind is list:
        return [checked_shape(item, shape[0], f"{place}[{index}]") for index, item in enumerate(value)]
    if kind is dict:
        return value | {
            key: checked_shape(value.get(key), inner, f"{place}.{key}".lstrip("."))
            for key, inner in shape.items()
        }
    # JSON can spell half of a surrogate pair, which no terminal or hash accepts.
    return value.encode(errors="replace").decode() if kind is str else value
