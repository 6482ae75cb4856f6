"""Lists the members of a zip, a tar or a folder."""

import bz2
import functools
import gzip
import io
import lzma
import os
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from bots_sandbox.errors import BadUpload
from bots_sandbox.messages import message
from bots_sandbox.uploads.extras import ENVIRONMENT_MARKS, is_clutter
from bots_sandbox.uploads.limits import UploadLimits
from bots_sandbox.uploads.members import Member, Project, collect_project
from bots_sandbox.uploads.tar import tar_members

_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError)
_ODD_HEADERS = (ValueError, NotImplementedError, OverflowError, RecursionError)
_COMPRESSORS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ\0": lzma.open,
}
_TAR_HEADERS_PER_FILE = 20 * 1024  # with those of the folders and the clutter around it
_UNICODE_PATH = 0x7075
_FIELD = struct.Struct("<HH")
_UTF8_NAMES = 0x800


def unpack(content: bytes, limits: UploadLimits) -> dict[str, bytes] | None:
    project = unpack_project(content, limits)
    return project and project.files


def unpack_project(content: bytes, limits: UploadLimits) -> Project | None:
    """Unpacks an archive, or returns None if the content is not one. The file's name is not considered."""
    try:
        if content.startswith((b"PK\3\4", b"PK\5\6")):
            return collect_project(_zip_members(content, limits), limits)
        plain = _decompressed(content, limits)
        if plain[257:262] == b"ustar":
            return collect_project(tar_members(plain), limits)
    except BadUpload:
        raise
    except (*_DAMAGE, *_ODD_HEADERS) as error:
        raise BadUpload(message("archive_damaged", cause=str(error))) from error
    if plain is not content:
        raise BadUpload(message("archive_not_tar"))
    return None


def folder_members(root: Path) -> Iterator[Member]:
    for folder, subfolders, names in os.walk(root):
        inside = sorted(subfolders)
        if folder != str(root) and any(mark in (*names, *inside) for mark in ENVIRONMENT_MARKS):
            subfolders.clear()
        subfolders[:] = sorted(name for name in subfolders if not is_clutter(name))
        for name in (*inside, *sorted(names)):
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
    raw = info.orig_filename.encode("cp437")  # from Python 3.12, `filename` may come from the field below
    if info.extra and (name := _unicode_path(info.extra, raw)):
        return name
    try:
        return raw.decode()  # macOS and Linux write UTF-8 without saying so
    except UnicodeDecodeError:
        return raw.decode("cp852")  # Windows' code page for Serbian in Latin script


def _unicode_path(extra: bytes, raw_name: bytes) -> str | None:
    """Reads the field in which WinRAR and 7-Zip repeat a name as UTF-8, unless the name has changed since."""
    mark, at = b"\1" + struct.pack("<I", zlib.crc32(raw_name)), 0
    while at + _FIELD.size <= len(extra):
        kind, size = _FIELD.unpack_from(extra, at)
        at += _FIELD.size + size
        if kind == _UNICODE_PATH and extra.startswith(mark, at - size):
            return extra[at - size + len(mark) : at].decode()
    return None


def _read_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    with archive.open(info) as file:
        return file.read(info.file_size + 1)  # bounded even if the header lies


def _decompressed(content: bytes, limits: UploadLimits) -> bytes:
    for magic, reader in _COMPRESSORS.items():
        if content.startswith(magic):
            headers = limits.files * _TAR_HEADERS_PER_FILE
            with reader(io.BytesIO(content)) as file:
                plain = file.read(limits.unpacked + headers + 1)
            limits.check_unpacked(len(plain) - headers)
            return plain
    return content
