"""Normalises source files, so that the same program always has the same bytes."""

import codecs
import re

from bots_sandbox.errors import BadUpload
from bots_sandbox.languages import LANGUAGES
from bots_sandbox.messages import message
from bots_sandbox.text import SERBIAN, UNICODE, decode_text

_SUFFIXES = tuple(suffix for each in LANGUAGES.values() for suffix in (*each.suffixes, *each.header_suffixes))
_CODING_LINE = re.compile(r"((?:[ \t]*(?:#.*)?\n)??[ \t]*#.*?coding[:=][ \t]*)([-\w.]+)")  # PEP 263
_MAX_CODING_LINE_OFFSET = 1000
# Python knows other codecs, such as punycode, that no editor writes and that take very long on a large file.
_CODE_PAGES = ("cp", "iso8859", "koi8", "mac-", "euc", "gb", "big5", "shift_jis")


def is_source(path: str) -> bool:
    return path.lower().endswith(_SUFFIXES)


def normalise_source(name: str, content: bytes, *, is_python: bool = False) -> bytes:
    """Converts source to UTF-8 with plain line ends, and corrects Python's coding line to say so."""
    is_python = is_python or name.lower().endswith(".py")
    try:
        code_page = is_python and _declared_code_page(content)
        text = decode_text(content, (*UNICODE, code_page) if code_page else SERBIAN)
        if is_python and (declared := _CODING_LINE.match(text[:_MAX_CODING_LINE_OFFSET])):
            text = f"{declared[1]}utf-8{text[declared.end() :]}"
        return text.encode()
    except UnicodeError:
        raise BadUpload(message("is_not_text", file=name)) from None


def _declared_code_page(content: bytes) -> str | None:
    """Reads Python's coding line. It ignores UTF-8 there, as the line often outlives a change of encoding."""
    declared = _CODING_LINE.match(content[:_MAX_CODING_LINE_OFFSET].decode("latin-1").replace("\r\n", "\n"))
    try:
        encoding = codecs.lookup(declared[2]).name if declared else ""
    except LookupError:
        return None
    return encoding if encoding.startswith(_CODE_PAGES) else None
