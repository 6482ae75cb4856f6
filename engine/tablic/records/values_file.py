"""The file beside a record that holds its bots' values. The record itself holds nothing private."""

import json
import math
from collections.abc import Iterable
from pathlib import Path

from tablic.deck import Card
from tablic.files import BadFile, read_text
from tablic.records.read import MAX_BYTES, BadRecord, checked_shape
from tablic.referee.values import GameValued

_DECISION = {"game": int, "seat": int, "request": int, "values": [{"card": Card, "take": [Card]}]}


def values_path(record: Path) -> Path:
    """Its suffix is not a record's, so commands that read a folder pass over it."""
    return record.with_name(f"{record.name.removesuffix('.json')}.values.jsonl")


def values_lines(decisions: Iterable[GameValued]) -> str:
    return "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in decisions)


def read_values_beside(record: Path) -> list[GameValued]:
    """Returns nothing if there is no such file. Raises BadRecord."""
    path = values_path(record)
    if not path.exists():
        return []
    try:
        lines = read_text(path, MAX_BYTES).splitlines()
        decisions = [checked_shape(json.loads(line), _DECISION, "") for line in lines if line.strip()]
        if all(math.isfinite(value["value"]) for each in decisions for value in each["values"]):
            return decisions
    except (BadFile, ValueError, KeyError, TypeError, OverflowError, RecursionError):
        pass
    raise BadRecord(f"its values in {path.name} can't be read. Delete that file to go on without them")
