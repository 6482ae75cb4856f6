"""Reads text however an editor saved it."""

from collections.abc import Sequence

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
SERBIAN = (*UNICODE, "cp1250", "cp1251")
"""The encodings accepted for source and settings. They hold too few words to detect any other reliably."""


def decode_text(content: bytes, encodings: Sequence[str] | None = None) -> str:
    """Decodes text in one of these encodings, or in any usual one, and gives it plain line ends.

    Raises UnicodeError if the content is binary.
    """
    import chardet  # it takes 80 ms to load, which commands that read no file are spared

    found = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.ALL if encodings else chardet.EncodingEra.MODERN_WEB,
        include_encodings=encodings,
        no_match_encoding=None,
        max_bytes=len(content) + 1,
    )
    if found["encoding"] is None:
        raise UnicodeError("binary data")
    return plain_text(content.decode(found["encoding"]))


def plain_text(text: str) -> str:
    """Drops byte-order marks and DOS's closing Ctrl-Z, and makes line ends plain. Raises UnicodeError."""
    if "\0" in text:
        raise UnicodeError("binary data")
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
