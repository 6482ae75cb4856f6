"""Marks the lines that two versions share, for reading side by side."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Set
from itertools import accumulate, groupby
from typing import NamedTuple

from arena.bots.fingerprints import Run, runs, source_files
from arena.bots.models import Version
from arena.bots.store import load_program


class Passage(NamedTuple):
    lines: list[tuple[int, str]]
    number: int | None
    """From 1 within its side, if it is shared."""
    facing: int | None = None
    """The number of the other side's passage that has most in common with it."""


class File(NamedTuple):
    path: str
    passages: list[Passage]


class _Side:
    def __init__(self, version: Version) -> None:
        program = load_program(version.source)
        self.texts = source_files(program)
        self.runs = {path: list(runs(program.language, text)) for path, text in self.texts.items()}
        self.hashes = {run.hash for found in self.runs.values() for run in found}
        self.files: list[File] = []
        self.hashes_in: dict[int, set[int]] = {}
        """By a shared passage's number."""

    def mark(self, shared: Set[int]) -> None:
        for path, text in self.texts.items():
            lines = text.split("\n")
            marked = _hashes_by_line(lines, (run for run in self.runs[path] if run.hash in shared))
            self.files.append(File(path, list(self._passages(lines, marked))))

    def _passages(self, lines: list[str], marked: Mapping[int, set[int]]) -> Iterator[Passage]:
        for is_shared, stretch in groupby(enumerate(lines, 1), lambda line: line[0] in marked):
            passage = Passage(list(stretch), len(self.hashes_in) + 1 if is_shared else None)
            if passage.number:
                self.hashes_in[passage.number] = set().union(*(marked[at] for at, _ in passage.lines))
            yield passage

    def facing(self, other: "_Side") -> list[File]:
        def linked(passage: Passage) -> Passage:
            if passage.number is None:
                return passage
            own = self.hashes_in[passage.number]
            return passage._replace(
                facing=max(other.hashes_in, key=lambda at: len(other.hashes_in[at] & own))
            )

        return [File(path, [linked(each) for each in passages]) for path, passages in self.files]


def side_by_side(first: Version, second: Version, given: Set[int]) -> tuple[list[File], list[File]]:
    """Gives both sources, cut into shared and other passages. Raises DamagedFile."""
    left, right = _Side(first), _Side(second)
    shared = (left.hashes & right.hashes) - given
    left.mark(shared)
    right.mark(shared)
    return left.facing(right), right.facing(left)


def _hashes_by_line(lines: list[str], found: Iterator[Run]) -> dict[int, set[int]]:
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    marked: dict[int, set[int]] = {}
    for run in found:
        for number in range(bisect_right(starts, run.start), bisect_right(starts, run.end) + 1):
            marked.setdefault(number, set()).add(run.hash)
    return marked
