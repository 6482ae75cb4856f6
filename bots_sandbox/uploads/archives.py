"""Lists the members of a zip, a tar or a folder."""

import bz2
import functools
import gzip
import io
import lzma
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from bots_sandbox.errors import BadUpload
from bots_sandbox.messages import message
from bots_sandbox.uploads.limits import UploadLimits
from bots_sandbox.uploads.members import Member, collect, is_clutter
from bots_sandbox.uploads.tar import tar_members

_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError)
_ODD_HEADERS = (ValueError, NotImplementedError, OverflowError, RecursionError)
_COMPRESSORS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ\0": lzma.open,
}
_TAR_BYTES_PER_ENTRY = 2048
_UTF8_NAMES = 0x800


def unpack(content: bytes, limits: UploadLimits) -> dict[str, bytes] | None:
    """An archive's files, or None if this is no archive. It goes by content, never by name."""
    try:
        if content.startswith((b"PK\3\4", b"PK\5\6")):
            return collect(_zip_members(content, limits), limits)
        plain = _decompressed(content, limits)
        if plain[257:262] == b"ustar":
            return collect(tar_members(plain), limits)
    except BadUpload:
        raise
    except (*_DAMAGE, *_ODD_HEADERS) as error:
        raise BadUpload(message("archive_damaged", cause=str(error))) from error
    if plain is not content:
        raise BadUpload(message("archive_not_tar"))
    return None


def folder_members(root: Path) -> Iterator[Member]:
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if not is_clutter(name))
        for name in (*subfolders, *sorted(names)):
            path = Path(folder, name)
            status = path.lstat()
            kind = stat.S_ISDIR(status.st_mode), stat.S_ISREG(status.st_mode)
            yield Member(path.relative_to(root).as_posix(), status.st_size, *kind, path.read_bytes)


def _zip_members(content: bytes, limits: UploadLimits) -> Iterator[Member]:
    limits.check_count(0, content.count(b"PK\1\2"))  # before zipfile builds an object for each entry
    archive = zipfile.ZipFile(io.BytesIO(content))
    for info in archive.infolist():
        if info.flag_bits & 1:
            raise BadUpload(message("zip_password"))
        # zipfile can't bound the memory that the other methods take.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadUpload(message("zip_method"))
        name, kind = _zip_name(info), stat.S_IFMT(info.external_attr >> 16)
        is_folder = name.endswith(("/", "\\")) or kind == stat.S_IFDIR
        read = functools.partial(_read_zipped, archive, info)
        yield Member(name, info.file_size, is_folder, kind in (0, stat.S_IFREG), read)


def _zip_name(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & _UTF8_NAMES:
        return info.filename
    raw = info.filename.encode("cp437", errors="replace")
    try:
        return raw.decode()  # macOS and Linux write UTF-8 without saying so
    except UnicodeDecodeError:
        return raw.decode("cp852")  # Windows' code page for Serbian in Latin script


def _read_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    with archive.open(info) as file:
        return file.read(info.file_size + 1)  # bounded even if the header lies


def _decompressed(content: bytes, limits: UploadLimits) -> bytes:
    for magic, reader in _COMPRESSORS.items():
        if content.startswith(magic):
            headers = limits.entries * _TAR_BYTES_PER_ENTRY
            with reader(io.BytesIO(content)) as file:
                plain = file.read(limits.unpacked + headers + 1)
            limits.check_unpacked(len(plain) - headers)
            return plain
    return content
