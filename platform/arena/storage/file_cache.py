"""This machine's copies of stored files, kept by DiskCache. The least recently used go first."""

import contextlib
import shutil
import sqlite3
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

import diskcache
from django.conf import settings

_CACHE_ERRORS = (OSError, sqlite3.Error, diskcache.Timeout)
"""A cache that fails only makes things slower."""
_BATCH = 500


def read(name: str) -> bytes | None:
    if settings.PROGRAM_CACHE_MIB:
        with contextlib.suppress(*_CACHE_ERRORS), _open() as cache:
            content: bytes | None = cache.get(name)
            return content
    return None


def write(name: str, content: bytes) -> None:
    if len(content) < settings.PROGRAM_CACHE_MIB << 20:
        with contextlib.suppress(*_CACHE_ERRORS), _open() as cache:
            cache.set(name, content)
            cache.cull()


def keep_only(still_stored: Callable[[list[str]], Iterable[str]]) -> None:
    """Removes every copy but those that `still_stored` picks from a batch of names."""
    if not _folder().exists():
        return
    for path in _folder().glob("?" * 64):  # an earlier release's copies, which may hold erased sources
        path.unlink(missing_ok=True)
    try:
        with _open() as cache, warnings.catch_warnings(action="ignore"):
            cache.check(fix=True)  # a killed process may have left a file that the index doesn't name
            names = list(cache)
            for start in range(0, len(names), _BATCH):
                batch = names[start : start + _BATCH]
                for name in set(batch).difference(still_stored(batch)):
                    cache.delete(name)
    except _CACHE_ERRORS:
        shutil.rmtree(_folder(), ignore_errors=True)


def _open() -> diskcache.Cache:
    return diskcache.Cache(
        _folder(),
        timeout=5,
        size_limit=settings.PROGRAM_CACHE_MIB << 20,
        eviction_policy="least-recently-used",
        disk_min_file_size=0,  # or a small source would linger in the index's free pages once it is erased
    )


def _folder() -> Path:
    return Path(settings.DATA_FOLDER, "cache")
