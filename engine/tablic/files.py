"""Reads the small text files that people bring, however they were saved."""

from pathlib import Path

from bots_sandbox.limits import KIB, MIB
from bots_sandbox.text import SERBIAN, decode_text
from tablic.messages import CodedError, message


class BadFile(CodedError, ValueError):
    """A file that can't be used. The message says what is wrong and where."""


def read_text(path: Path, max_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise BadFile(message("file_unreadable", cause=error.strerror)) from error
    return as_text(content, max_bytes)


def as_text(content: bytes, max_bytes: int) -> str:
    if len(content) > max_bytes:
        limit = f"{max_bytes // MIB} MiB" if max_bytes >= MIB else f"{max_bytes // KIB} KiB"
        raise BadFile(message("file_too_large", most=limit))
    try:
        text = decode_text(content, SERBIAN)
    except UnicodeError:
        raise BadFile(message("file_not_text")) from None
    if not text.strip():
        raise BadFile(message("file_empty"))
    return text
