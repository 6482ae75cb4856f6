"""Writes a record game by game, so that a match of any length fits in memory."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self


class RecordFile:
    """Writes a record, game by game.

    An earlier file of that name is replaced only once the record is whole.
    """

    def __init__(self, path: Path, head: Mapping[str, Any]) -> None:
        is_stream = path.exists() and not path.is_file()  # such as /dev/stdout
        self._path = path if is_stream else path.resolve()
        self._draft = path if is_stream else self._path.with_name(f".record-{os.getpid()}.part")
        self._file = self._draft.open("w", encoding="ascii", newline="\n")
        self._file.write(json.dumps({**head, "games": []}).removesuffix("]}"))
        self._separator = "\n"

    def add(self, game: Mapping[str, Any]) -> None:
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
        finally:
            if self._draft != self._path:
                self._draft.unlink(missing_ok=True)
