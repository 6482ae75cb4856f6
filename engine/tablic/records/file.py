"""Writes a record game by game, so that a match of any length fits in memory."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from tablic.records.values_file import values_lines, values_path
from tablic.referee.values import GameValued


class RecordFile:
    """Writes a record, game by game, and beside it the values that its bots gave.

    An earlier file of that name is replaced only once the record is whole.
    """

    def __init__(self, path: Path, head: Mapping[str, Any]) -> None:
        is_stream = path.exists() and not path.is_file()  # such as /dev/stdout
        self._path = path if is_stream else path.resolve()
        self._draft = path if is_stream else self._path.with_name(f".record-{os.getpid()}.part")
        self._file = self._draft.open("w", encoding="ascii", newline="\n")
        self._file.write(json.dumps({**head, "games": []}).removesuffix("]}"))
        self._separator = "\n"
        self._values_path = None if is_stream else values_path(path)
        self._values_draft = path.with_name(f".values-{os.getpid()}.part")

    def add(self, game: Mapping[str, Any], values: Sequence[GameValued] = ()) -> None:
        if values and self._values_path:
            with self._values_draft.open("a", encoding="ascii", newline="\n") as file:
                file.write(values_lines(values))
        self._file.write(self._separator + json.dumps(game, separators=(",", ":")))
        self._separator = ",\n"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        try:
            with self._file:
                self._file.write("" if failure else "\n]}\n")
            if not failure and self._draft != self._path:
                self._draft.replace(self._path)
            if not failure and self._values_path:
                self._values_path.unlink(missing_ok=True)  # an earlier record's
                if self._values_draft.exists():
                    self._values_draft.replace(self._values_path)
        finally:
            if self._draft != self._path:
                self._draft.unlink(missing_ok=True)
                self._values_draft.unlink(missing_ok=True)
