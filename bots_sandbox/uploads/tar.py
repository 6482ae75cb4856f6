"""Lists the members of a tar.

tarfile parses extended headers before it shows a member, in time and memory that nothing bounds. So each of
those headers is looked at first.
"""

import functools
import io
import re
import tarfile
from collections.abc import Iterator

from bots_sandbox.limits import KIB, MIB
from bots_sandbox.uploads.members import Member

_EXTENDED = (b"x", b"X", b"g", b"L", b"K")
_MAX_HEADER_BYTES = 64 * KIB
_MAX_GLOBAL_HEADER_BYTES = 512  # every member gets a copy of it
_MAX_TOTAL_HEADER_BYTES = 4 * MIB
_SLOW_TO_PARSE = re.compile(rb"(?<!\d)\d{41}|GNU\.sparse")


class _Info(tarfile.TarInfo):
    def _proc_member(self, archive: "_Archive") -> tarfile.TarInfo:  # tarfile's hook for subclasses
        if self.size < 0 or self.type == tarfile.GNUTYPE_SPARSE:
            raise tarfile.TarError("a sparse or impossible file")
        if self.type in _EXTENDED:
            archive.check_extended_header(self)
        return super()._proc_member(archive)  # type: ignore[misc, no-any-return]


class _Archive(tarfile.TarFile):
    def __init__(self, content: bytes) -> None:
        self._content = content
        self._header_bytes = 0
        super().__init__(fileobj=io.BytesIO(content), tarinfo=_Info)

    def check_extended_header(self, header: tarfile.TarInfo) -> None:
        largest = _MAX_HEADER_BYTES
        if header.type == tarfile.XGLTYPE:
            largest = 0 if header.offset else _MAX_GLOBAL_HEADER_BYTES
        start = header.offset + tarfile.BLOCKSIZE
        padded = header.size + -header.size % tarfile.BLOCKSIZE
        if header.size <= largest:
            body = self._content[start : start + padded].rstrip(b"\0")
            self._header_bytes += len(body)
            if self._header_bytes <= _MAX_TOTAL_HEADER_BYTES and not _SLOW_TO_PARSE.search(body):
                return
        raise tarfile.TarError("an unusual extended header")

    def content_of(self, info: tarfile.TarInfo) -> bytes:
        content = self._content[info.offset_data : info.offset_data + info.size]
        if len(content) < info.size:
            raise tarfile.TarError("unexpected end of data")
        return content


def tar_members(content: bytes) -> Iterator[Member]:
    archive = _Archive(content)
    for info in archive:
        is_plain = info.isreg() and info.size >= 0
        yield Member(
            info.name, info.size, info.isdir(), is_plain, functools.partial(archive.content_of, info)
        )
