"""Translates finished English messages, such as those of the engine and the sandbox, which know no language.

A message is recognised by a pattern, and its variable parts are carried over. One that no pattern fits
stays as it is.
"""

import functools
import re

from django.utils.translation import get_language, pgettext

from arena.languages.catalogs import site_translations
from arena.languages.scripts import CYRILLIC, LATIN

CONTEXT = "finished message"
_LONGEST_LINE = 1000
_PLACEHOLDER = re.compile(r"%\((\w+)\)s")
_NESTED = "message"


def recognised(pattern: str) -> str:
    """Marks a pattern for the catalog. A part whose name starts with `message` is translated in its turn."""
    return pattern


def translated(message: object) -> str:
    """In the active language, line by line."""
    if get_language() not in (LATIN, CYRILLIC):
        return str(message)
    return "\n".join(map(_translated_line, str(message).split("\n")))


def _translated_line(line: str) -> str:
    if len(line) <= _LONGEST_LINE:
        for pattern, pieces in _patterns():
            if (parts := _parts(line, pieces)) is not None:
                return pgettext(CONTEXT, pattern) % {
                    name: _translated_line(part) if name.startswith(_NESTED) else part
                    for name, part in parts.items()
                }
    return line


def _parts(line: str, pieces: list[str]) -> dict[str, str] | None:
    """Pieces are fixed words and parts' names in turn. Nothing backtracks, for a bot can write the line."""
    if len(pieces) == 1:
        return {} if line == pieces[0] else None
    if not line.startswith(pieces[0]) or not line[len(pieces[0]) :].endswith(pieces[-1]):
        return None
    rest, parts = line[len(pieces[0]) : len(line) - len(pieces[-1])], {}
    for name, words in zip(pieces[1:-2:2], pieces[2:-1:2], strict=True):
        parts[name], found, rest = rest.partition(words)
        if not found:
            return None
    return parts | {pieces[-2]: rest}


@functools.cache
def _patterns() -> list[tuple[str, list[str]]]:
    patterns = [
        (text.english, [piece.replace("%%", "%") for piece in _PLACEHOLDER.split(text.english)])
        for text in site_translations()
        if text.context == CONTEXT
    ]
    return sorted(patterns, key=lambda each: _precedence(each[1]))


def _precedence(pieces: list[str]) -> tuple[int, int]:
    """A pattern that wraps another message goes before those that it may wrap. Then, most fixed words."""
    wraps = _NESTED in pieces[1::2]
    is_open_ended = not pieces[-1] or not pieces[0]
    tier = 2 if not wraps else 1 if not pieces[0] else 0
    return tier if wraps or is_open_ended else -1, -sum(map(len, pieces[::2]))
