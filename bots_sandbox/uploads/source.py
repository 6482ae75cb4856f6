"""Brings source files to one form, so that the same program always has the same bytes."""

import codecs
import re

from bots_sandbox.errors import BadUpload
from bots_sandbox.text import decode_text

_CODING_LINE = r"\A((?:[ \t]*(?:#.*)?\n)??[ \t]*#.*?coding[:=][ \t]*)([-\w.]+)"  # PEP 263


def normalise_source(name: str, content: bytes) -> bytes:
    """UTF-8 with plain line ends, and a coding line (if there is one) that says so."""
    try:
        text = decode_text(content, _declared_encoding(content) or "cp1250")
        return re.sub(_CODING_LINE, r"\1utf-8", text).encode()
    except (UnicodeError, LookupError):
        raise BadUpload(f"{name} is not a text file. Save the source as UTF-8 text.") from None


def _declared_encoding(content: bytes) -> str | None:
    declared = re.match(_CODING_LINE, content[:1000].decode("latin-1"))
    try:
        encoding = codecs.lookup(declared[2]).name if declared else None
    except LookupError:
        return None
    return None if encoding == "utf-8" else encoding  # the line often outlives a change of encoding
