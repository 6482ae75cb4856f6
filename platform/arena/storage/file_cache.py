"""This machine's copies of stored files that never change. The one longest unused goes first."""

import contextlib
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from django.conf import settings

from arena.data_folder import locked

_BATCH = 500


def read(name: str) -> bytes | None:
    if not settings.PROGRAM_CACHE_MIB:
        return None
    try:
        os.utime(_folder() / name)
        return (_folder() / name).read_bytes()
    except OSError:
        return None


def write(name: str, content: bytes) -> None:
    """A cache that can't be written only makes things slower."""
    room = (settings.PROGRAM_CACHE_MIB << 20) - len(content)
    if room <= 0:
        return
    with contextlib.suppress(OSError), locked(settings.DATA_FOLDER / "cache.lock"):
        _folder().mkdir(exist_ok=True)
        kept = [(path.stat(), path) for path in _folder().iterdir() if path.name != name]
        for status, path in sorted(kept, key=lambda each: -each[0].st_mtime_ns):
            room -= status.st_size
            if room < 0:
                path.unlink()
        draft = _folder() / "draft"
        draft.write_bytes(content)
        draft.replace(_folder() / name)


def keep_only(still_stored: Callable[[list[str]], Iterable[str]]) -> None:
    """Removes every copy but those that `still_stored` picks from a batch of names."""
    names = [path.name for path in _folder().glob("*") if path.name != "draft"]
    for start in range(0, len(names), _BATCH):
        batch = names[start : start + _BATCH]
        for name in set(batch).difference(still_stored(batch)):
            (_folder() / name).unlink(missing_ok=True)


def _folder() -> Path:
    return Path(settings.DATA_FOLDER, "cache")
