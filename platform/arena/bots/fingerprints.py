"""A summary of source code that survives new names, comments and layout."""

import re
import struct
import zlib

from bots_sandbox import LANGUAGES, Program

_RUN = 10
_MOST_HASHES = 1000
_MOST_SOURCE = 200_000
_SLASH_COMMENTS = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_HASH_COMMENTS = r'#[^\n]*|"""[\s\S]*?(?:"""|\Z)'
_TOKENS = r"""(?P<text>"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?)|(?P<word>\w+)|\S"""
_KEPT_WORDS = frozenset(
    [
        "and",
        "break",
        "case",
        "catch",
        "class",
        "continue",
        "def",
        "do",
        "elif",
        "else",
        "except",
        "for",
        "from",
        "function",
        "if",
        "import",
        "in",
        "is",
        "lambda",
        "max",
        "min",
        "new",
        "not",
        "or",
        "return",
        "sorted",
        "sum",
        "switch",
        "try",
        "while",
        "with",
        "yield",
    ]
)


def fingerprint(program: Program) -> set[int]:
    """Hashes of every run of tokens, or the lowest of them. Names, numbers and strings all look alike."""
    suffixes = (*LANGUAGES[program.language].suffixes, ".h", ".hpp")
    paths = sorted(
        (path for path in program.files if path.lower().endswith(suffixes)),
        key=lambda path: (path != program.entry, path),
    )
    comments = _HASH_COMMENTS if program.language == "python" else _SLASH_COMMENTS
    tokens, room = [], _MOST_SOURCE
    for path in paths:
        source = program.files[path][:room]
        room -= len(source)
        for found in re.finditer(f"(?P<comment>{comments})|{_TOKENS}", source.decode(errors="replace")):
            if found.lastgroup != "comment":
                tokens.append(found[0] if found[0] in _KEPT_WORDS else found.lastgroup or found[0])
    runs = (" ".join(tokens[start : start + _RUN]) for start in range(len(tokens) - _RUN + 1))
    return set(sorted({zlib.crc32(run.encode()) for run in runs})[:_MOST_HASHES])


def pack(hashes: set[int]) -> bytes:
    return struct.pack(f"<{len(hashes)}I", *sorted(hashes))


def unpack(packed: bytes) -> set[int]:
    return set(struct.unpack(f"<{len(packed) // 4}I", packed))
