"""Reads text however an editor saved it."""

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")


def decode_text(content: bytes, legacy: str = "cp1250") -> str:
    """Decodes Unicode, Windows-1251 or the `legacy` code page, and gives the text plain line ends.

    Raises UnicodeError if the content is binary.
    """
    import chardet  # it takes 80 ms to load, which commands that read no file are spared

    found = chardet.detect(
        content,
        include_encodings=[*_UNICODE, legacy, "cp1251"],
        no_match_encoding=legacy,
        max_bytes=len(content) + 1,
    )
    if found["encoding"] is None or "\0" in (text := content.decode(found["encoding"])):
        raise UnicodeError("binary data")
    # A mark may be doubled, and old Windows tools end a file with Ctrl-Z.
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
