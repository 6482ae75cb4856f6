"""Recognises the base files that were added with an earlier release.

Their text was not kept, only hashes of Pygments' tokens. So they are looked for in each source that a league
gets, and the passages that are found are hashed as all code is today.
"""

import functools
import zlib
from collections.abc import Iterable, Iterator, Set
from itertools import groupby

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, Keyword, Name, Number, String, Text, _TokenType, is_token_subtype

from bots_sandbox import LANGUAGES

_RUN_LENGTH = 10
_MAX_CHARACTERS = 200_000
_WINDOW, _TRUSTED = 6000, 4000

_Token = tuple[int, _TokenType, str]


def passages(language: str, texts: Iterable[str], known: Set[int]) -> Iterator[list[tuple[int, int]]]:
    """Yields each text's passages that have known hashes, as the offsets of their first and last tokens."""
    lexer, room = get_lexer_for_filename(f"bot{LANGUAGES[language].suffixes[0]}"), _MAX_CHARACTERS
    for text in texts:
        tokens = list(_normalised(_lexed(lexer, text[:room])))
        room = max(room - len(text), 0)
        words, found = [word for _, word in tokens], list[tuple[int, int]]()
        for first in range(len(tokens) - _RUN_LENGTH + 1):
            if zlib.crc32(" ".join(words[first : first + _RUN_LENGTH]).encode()) in known:
                start, end = tokens[first][0], tokens[first + _RUN_LENGTH - 1][0]
                found.append((found.pop()[0] if found and start <= found[-1][1] else start, end))
        yield found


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


def _normalised(tokens: Iterator[_Token]) -> Iterator[tuple[int, str]]:
    """Normalises tokens: keeps keywords and punctuation, drops comments, and replaces names and literals."""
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
