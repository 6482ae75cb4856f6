"""A summary of source code that survives new names, comments and layout."""

import functools
import hashlib
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import pygments
from django.core.cache import cache
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, Keyword, Name, Number, String, Text, _TokenType, is_token_subtype

from arena.bots.models import Fingerprint, StoredProgram
from arena.bots.store import load_program
from bots_sandbox import LANGUAGES, Program

_RUN = 10
_MOST_HASHES = 5000
_MOST_SOURCE = 200_000
_SECONDS_KEPT = 30 * 24 * 3600
_WINDOW, _TRUSTED = 6000, 4000

_Token = tuple[int, _TokenType, str]


class Run(NamedTuple):
    """Ten tokens in a row. Names, numbers and strings all look alike in it."""

    hash: int
    start: int
    end: int
    """Where its first and its last token begin in the text."""


def fingerprint(program: Program) -> set[int]:
    """Hashes the program's runs, and keeps the lowest hashes."""
    return lowest(every_hash(program))


def lowest(hashes: Iterable[int]) -> set[int]:
    return set(sorted(hashes)[:_MOST_HASHES])


def every_hash(program: Program) -> set[int]:
    return set().union(*(_hashes_in(program.language, text) for text in source_files(program).values()))


@functools.lru_cache(20)  # a check asks twice, and most files are the same in a bot's next version
def _hashes_in(language: str, text: str) -> frozenset[int]:
    return frozenset(run.hash for run in runs(language, text))


def shared_hashes(sources: Sequence[tuple[str, str]]) -> frozenset[int]:
    """Hashes the site's own texts, each given with its language. It takes seconds, so it is cached."""
    key = f"runs-{hashlib.sha256(repr((pygments.__version__, sources)).encode()).hexdigest()}"
    hashes = cache.get(key)
    if hashes is None:
        hashes = frozenset().union(*(_hashes_in(*source) for source in sources))
        cache.set(key, hashes, _SECONDS_KEPT)
    return frozenset(hashes)


def source_files(program: Program) -> dict[str, str]:
    """Gives the text that is compared, by path, the entry first."""
    suffixes = LANGUAGES[program.language].suffixes
    paths = [path for path in program.files if suffixes and path.lower().endswith((*suffixes, ".h", ".hpp"))]
    texts, room = {}, _MOST_SOURCE
    for path in sorted(paths, key=lambda path: (path != program.entry, path)):
        if source := program.files[path][:room]:
            room -= len(source)
            texts[path] = source.decode(errors="replace")
    return texts


def runs(language: str, text: str) -> Iterator[Run]:
    lexer = get_lexer_for_filename(f"bot{LANGUAGES[language].suffixes[0]}")
    tokens = list(_disguised(_lexed(lexer, text)))
    words = [word for _, word in tokens]
    for first in range(len(tokens) - _RUN + 1):
        run = " ".join(words[first : first + _RUN])
        yield Run(zlib.crc32(run.encode()), tokens[first][0], tokens[first + _RUN - 1][0])


def _lexed(lexer: Lexer, source: str) -> Iterator[_Token]:
    """Lexes a window at a time, since some inputs take Pygments a time that grows with their length squared.

    The window's end may cut a comment or a string, so the next window starts at a line well before it.
    """
    start = 0
    while start < len(source):
        window = source[start : start + _WINDOW]
        tokens = list(lexer.get_tokens_unprocessed(window))
        spaces = [at for at, kind, _ in tokens if is_token_subtype(kind, Text) and 0 < at <= _TRUSTED]
        breaks = [at for at in spaces if window[at] == "\n"] or spaces
        end = breaks[-1] if breaks and start + _WINDOW < len(source) else _WINDOW
        yield from ((start + at, kind, text) for at, kind, text in tokens if at < end)
        start += end


def _disguised(tokens: Iterator[_Token]) -> Iterator[tuple[int, str]]:
    """Keeps keywords and signs, drops comments, and gives every name, number and string the same word."""
    code = (token for token in tokens if _role_of(token[1]) != "comment")
    for role, pieces in groupby(code, lambda token: _role_of(token[1])):
        if role == "text":
            yield next(pieces)[0], "text"
            continue
        for at, _kind, text in pieces:
            for word in ["word"] if role == "word" else text.split():
                yield at, word


@functools.cache
def _role_of(kind: _TokenType) -> str:
    if is_token_subtype(kind, Comment) or is_token_subtype(kind, String.Doc):
        return "comment"
    if is_token_subtype(kind, String):
        return "text"
    is_word = any(is_token_subtype(kind, each) for each in (Name, Number, Keyword.Type, Keyword.Declaration))
    return "word" if is_word and kind is not Name.Builtin else "kept"


def store_fingerprint(stored: StoredProgram, program: Program) -> Fingerprint:
    """Computes and stores it. A large program takes seconds, so call it outside transactions."""
    row = Fingerprint(program=stored, hashes=pack(fingerprint(program)))
    Fingerprint.objects.bulk_create([row], ignore_conflicts=True)
    return row


def hashes_of(stored: StoredProgram) -> set[int]:
    """Reads a program's fingerprint, or makes it for one that no check has seen. Raises DamagedFile."""
    row = getattr(stored, "fingerprint", None) or store_fingerprint(stored, load_program(stored))
    return unpack(bytes(row.hashes))


def pack(hashes: Iterable[int]) -> bytes:
    ordered = sorted(hashes)
    return struct.pack(f"<{len(ordered)}I", *ordered)


def unpack(packed: bytes) -> set[int]:
    return set(struct.unpack(f"<{len(packed) // 4}I", packed))
