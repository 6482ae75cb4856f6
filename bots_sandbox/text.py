"""Reads text however an editor saved it."""

import codecs

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode_text(content: bytes, legacy: str = "cp1250") -> str:
    """Text with plain line ends, read as `legacy` unless it is Unicode. Raises UnicodeError if binary."""
    try:
        text = content.decode(_unicode_encoding(content))
    except UnicodeDecodeError:
        text = content.decode(legacy)
    if "\0" in text:
        raise UnicodeError("binary data")
    # A mark may be doubled, and old Windows tools end a file with Ctrl-Z.
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _unicode_encoding(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    # UTF-16 without a mark shows in the zero byte of its first character.
    if content[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if content[:1] == b"\0" else "utf-8"
