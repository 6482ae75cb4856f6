"""Marks the lines that two versions share, for reading side by side."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from arena.bots.models import Version
from arena.bots.store import load_program
from arena.similarity.fingerprinting.fingerprints import (
    Hashes,
    TokenizedFile,
    is_among,
    source_files,
    summarise,
    union,
    without,
)

MAX_LINES, MAX_LINE_LENGTH, MAX_CHARACTERS = 6000, 400, 10_000_000
"""Limits on the lines shown of each side, their length, and the characters read of each file."""
_CONTEXT_LINES = 100


class Passage(NamedTuple):
    lines: list[tuple[int, str]]
    number: int | None = None
    """From 1 within its side, if it is shared."""
    facing: int | None = None
    """The number of the other side's passage that has most in common with it."""
    left_out: int = 0
    """The number of lines after it that are not shown."""


class File(NamedTuple):
    path: str
    passages: list[Passage]


class _Side:
    def __init__(self, version: Version) -> None:
        self._sources = list(source_files(load_program(version.source)))
        self.summary = summarise(self._sources)
        self._files: list[File] = []
        self._hashes_in: dict[int, list[int]] = {}
        """By a shared passage's number."""
        self._room = MAX_LINES

    def mark(self, shared: Hashes) -> None:
        """Splits the files into passages, those that share most first.

        Library files that share nothing are skipped.
        """
        marked = [(file, is_among(file.runs.hashes, shared)) for file in self._sources]
        for file, is_shared in sorted(marked, key=lambda each: -each[1].sum()):
            if is_shared.any() or not file.is_library:
                self._files.append(File(file.path, list(self._passages(file, np.flatnonzero(is_shared)))))

    def _passages(self, file: TokenizedFile, shared: "np.typing.NDArray[np.intp]") -> Iterator[Passage]:
        text = file.text[:MAX_CHARACTERS]
        breaks = np.flatnonzero(np.frombuffer(text.encode("latin-1", "replace"), np.uint8) == ord("\n"))
        edges = np.concatenate([[-1], breaks, [len(text)]])
        firsts, lasts = (np.searchsorted(breaks, at[shared]) for at in (file.runs.starts, file.runs.ends))
        stretches: list[list[int]] = []
        for (first, last), _same in groupby(zip(firsts.tolist(), lasts.tolist(), strict=True)):
            if stretches and first <= stretches[-1][1]:
                stretches[-1][1] = last + 1
            else:
                stretches.append([first, last + 1])

        def passage(start: int, stop: int, at_most: int = MAX_LINES) -> Passage:
            shown = range(start, min(stop, start + at_most, start + self._room))
            self._room -= len(shown)
            lines = [(at + 1, text[edges[at] + 1 : edges[at + 1]][:MAX_LINE_LENGTH]) for at in shown]
            return Passage(lines, left_out=stop - shown.stop)

        done, count = 0, len(breaks) + 1
        for start, stop in [*stretches, [count, count]]:
            if not self._room:
                yield passage(done, count)
                return
            resume = max(done, start - _CONTEXT_LINES)
            if resume > done:
                yield passage(done, resume, _CONTEXT_LINES)
            if start > resume:
                yield passage(resume, start)
            if stop > start:
                number, inside = len(self._hashes_in) + 1, slice(*np.searchsorted(firsts, [start, stop]))
                self._hashes_in[number] = file.runs.hashes[shared[inside]].tolist()
                yield passage(start, stop)._replace(number=number)
            done = stop

    def facing(self, other: "_Side") -> list[File]:
        holder = {run: number for number, runs in reversed(other._hashes_in.items()) for run in runs}

        def linked(passage: Passage) -> Passage:
            if passage.number is None:
                return passage
            counts = Counter(holder[run] for run in self._hashes_in[passage.number] if run in holder)
            return passage._replace(facing=max(counts, key=counts.__getitem__, default=1))

        return [File(path, [linked(each) for each in passages]) for path, passages in self._files]


def side_by_side(first: Version, second: Version, given: Hashes) -> tuple[list[File], list[File]]:
    """Gives both sources, cut into shared and other passages. Raises DamagedFile."""
    left, right = _Side(first), _Side(second)
    pairs = ((left.summary, right.summary), (right.summary, left.summary))
    shared = without(union(one.own[is_among(one.own, other.whole)] for one, other in pairs), given)
    left.mark(shared)
    right.mark(shared)
    return left.facing(right), right.facing(left)
