"""Fingerprints of source code, which don't change with renaming, comments, layout or padding."""

import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from arena.bots.models import StoredProgram
from arena.bots.store import load_program
from arena.similarity.fingerprinting import earlier_base_files
from arena.similarity.fingerprinting.packed_libraries import library_files
from arena.similarity.fingerprinting.tokens import SYNTAXES, tokenize
from arena.similarity.models import BaseFile, Fingerprint
from bots_sandbox import LANGUAGES, Program

RUN_LENGTH = 10
MAX_TOKENS = 500_000
"""About 2 MB of code. A string of any length is one token, and so are 20 comments in a row."""
MAX_LIBRARY_TOKENS = 50_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)

Hashes = NDArray[np.uint32]


class Runs(NamedTuple):
    """The hashes of one text's runs. A run is ten consecutive tokens."""

    hashes: Hashes
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    """Where each one's first and last token begin in the text."""
    tokens_read: int


class TokenizedFile(NamedTuple):
    path: str
    text: str
    runs: Runs
    is_library: bool


class Summary(NamedTuple):
    own: Hashes
    library: Hashes
    """The hashes of bundled libraries, so that a copy disguised as a library is still found."""
    is_partial: bool = False
    """Its own code goes on past MAX_TOKENS."""

    @property
    def whole(self) -> Hashes:
        return union([self.own, self.library])


def runs(language: str, text: str, limit: int = MAX_TOKENS) -> Runs:
    tokens = tokenize(language, text, limit)
    codes = {word: zlib.crc32(word.encode(errors="replace")) for word in set(tokens.words)}
    words = np.array([codes[word] for word in tokens.words], np.uint64)
    count = max(len(words) - RUN_LENGTH + 1, 0)
    mixed = np.zeros(count, np.uint64)
    for at in range(RUN_LENGTH):
        mixed = (mixed + words[at : at + count]) * _MIXER
    starts = np.array(tokens.starts, np.intp)
    hashes = (mixed >> np.uint64(32)).astype(np.uint32)
    return Runs(hashes, starts[:count], starts[RUN_LENGTH - 1 :], tokens.read)


def source_files(program: Program) -> Iterator[TokenizedFile]:
    """Tokenizes a program's files: the entry, then the smallest first, so that padding can't use up the
    limit.
    """
    if program.language not in SYNTAXES:
        return
    kin = [each for each in LANGUAGES.values() if SYNTAXES.get(each.name) is SYNTAXES[program.language]]
    suffixes = tuple(suffix for each in kin for suffix in (*each.suffixes, *each.header_suffixes))
    paths = [path for path in program.files if path.lower().endswith(suffixes) or path == program.entry]
    libraries, room = library_files(program), {False: MAX_TOKENS, True: MAX_LIBRARY_TOKENS}
    for path in sorted(paths, key=lambda path: (path != program.entry, len(program.files[path]), path)):
        if room[is_library := path in libraries]:
            text = program.files[path].decode(errors="replace")
            found = runs(program.language, text, room[is_library])
            room[is_library] -= found.tokens_read
            yield TokenizedFile(path, text, found, is_library)


def summarise(files: Iterable[TokenizedFile]) -> Summary:
    files = list(files)
    own = [file.runs for file in files if not file.is_library]
    return Summary(
        union(each.hashes for each in own),
        union(file.runs.hashes for file in files if file.is_library),
        sum(each.tokens_read for each in own) >= MAX_TOKENS,
    )


def store_fingerprint(stored: StoredProgram, program: Program) -> Summary:
    """Computes and stores a program's fingerprint. It can take a second, so call it outside transactions."""
    files = list(source_files(program))
    summary = summarise(files)
    earlier = BaseFile.objects.filter(league__bots__versions__source=stored).exclude(earlier_hashes=b"")
    if files and (base_files := list(earlier.distinct())):
        _find_base_files_in(program.language, files, base_files)
    row = Fingerprint(
        program=stored,
        hashes=pack(summary.own),
        library_hashes=pack(summary.library),
        is_partial=summary.is_partial,
    )
    Fingerprint.objects.bulk_create([row], ignore_conflicts=True)
    return summary


def _find_base_files_in(language: str, files: list[TokenizedFile], base_files: list[BaseFile]) -> None:
    """Adds current hashes to an earlier release's base files, by finding their passages in these sources."""
    texts = [file.text for file in files]
    for base_file in base_files:
        known = set(unpack(base_file.earlier_hashes).tolist())
        found = [
            file.runs.hashes[
                np.searchsorted(file.runs.starts, start) : np.searchsorted(file.runs.ends, end, "right")
            ]
            for file, passages in zip(files, earlier_base_files.passages(language, texts, known), strict=True)
            for start, end in passages
        ]
        with transaction.atomic():
            rows = BaseFile.objects.select_for_update().filter(pk=base_file.pk)
            for hashes in rows.values_list("hashes", flat=True):
                rows.update(hashes=pack(union([unpack(hashes), *found])))


def summary_of(stored: StoredProgram) -> Summary:
    """Reads a program's fingerprint, or makes it for one that no check has seen. Raises DamagedFile."""
    if row := getattr(stored, "fingerprint", None):
        return Summary(unpack(row.hashes), unpack(row.library_hashes), row.is_partial)
    return store_fingerprint(stored, load_program(stored))


def union(parts: Iterable[Hashes]) -> Hashes:
    return np.unique(np.concatenate([np.zeros(0, np.uint32), *parts]))


def without(hashes: Hashes, others: Hashes) -> Hashes:
    return hashes[~is_among(hashes, others)]


def is_among(hashes: Hashes, ordered: Hashes) -> NDArray[np.bool_]:
    return np.searchsorted(ordered, hashes) < np.searchsorted(ordered, hashes, "right")


def pack(hashes: Hashes) -> bytes:
    return hashes.astype("<u4").tobytes()


def unpack(packed: bytes | memoryview) -> Hashes:
    return np.frombuffer(packed, "<u4")
