"""What changed between two versions."""

import difflib
import io
import zipfile
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.utils.safestring import SafeString

from arena.bots.models import Version
from arena.bots.store import packed_files
from arena.web.highlighting import Highlighter, split_lines
from bots_sandbox.output import readable

MAX_BYTES, MAX_LINES = 600_000, 10_000
"""Limits on the changed files, old and new together. Comparing lines takes more than linear time."""
_CONTEXT = 3


class Line(NamedTuple):
    kind: str
    """`same`, `removed` or `added`."""
    old: int | None
    new: int | None
    html: SafeString


class Change(NamedTuple):
    path: str
    kind: str
    """`added`, `removed` or `changed`."""
    hunks: list[list[Line]] | None
    """None if the file is binary, or the page's size limit has been reached."""

    def _count(self, kind: str) -> int:
        return sum(line.kind == kind for hunk in self.hunks or () for line in hunk)

    @property
    def added(self) -> int:
        return self._count("added")

    @property
    def removed(self) -> int:
        return self._count("removed")


def changes_between(old: Version, new: Version) -> list[Change]:
    """Lists the files that differ, and unpacks only those. Raises DamagedFile."""
    with _archive(old) as before, _archive(new) as after:
        facts = [
            {each.filename: (each.file_size, each.CRC) for each in side.infolist()}
            for side in (before, after)
        ]
        paths = sorted(facts[0] | facts[1], key=lambda path: (path != new.source.entry, path))
        comparer, changes = _Comparer(), []
        for path in (each for each in paths if facts[0].get(each) != facts[1].get(each)):
            kind = "added" if path not in facts[0] else "removed" if path not in facts[1] else "changed"
            hunks = None
            if comparer.has_room(sum(side[path][0] for side in facts if path in side)):
                contents = [
                    side.read(path) if path in known else b""
                    for side, known in zip((before, after), facts, strict=True)
                ]
                hunks = comparer.hunks(path, *contents)
            changes.append(Change(path, kind, hunks))
    return changes


def _archive(version: Version) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(packed_files(version.source)))


class _Comparer:
    """Compares files until the page's limits on bytes and lines are reached."""

    def __init__(self) -> None:
        self._bytes, self._lines, self._highlighter = MAX_BYTES, MAX_LINES, Highlighter()

    def has_room(self, size: int) -> bool:
        if size > self._bytes:
            return False
        self._bytes -= size
        return True

    def hunks(self, path: str, old: bytes, new: bytes) -> list[list[Line]] | None:
        texts = [readable(old), readable(new)]
        before, after = map(split_lines, texts)
        if b"\0" in old + new or len(before) + len(after) > self._lines:
            return None
        self._lines -= len(before) + len(after)
        shown = [self._highlighter.lines(path, text) for text in texts]
        groups = difflib.SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT)
        return [list(_lines(group, *shown)) for group in groups]


def _lines(
    group: Sequence[tuple[str, int, int, int, int]], old: list[SafeString], new: list[SafeString]
) -> Iterator[Line]:
    for tag, old_start, old_end, new_start, new_end in group:
        if tag == "equal":
            for step in range(old_end - old_start):
                yield Line("same", old_start + step + 1, new_start + step + 1, new[new_start + step])
        else:
            yield from (Line("removed", at + 1, None, old[at]) for at in range(old_start, old_end))
            yield from (Line("added", None, at + 1, new[at]) for at in range(new_start, new_end))
