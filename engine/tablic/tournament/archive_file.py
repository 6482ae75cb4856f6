"""Opens a tournament's archive as it was downloaded, unpacked, or packed again."""

import contextlib
import functools
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from bots_sandbox.uploads.members import is_clutter
from tablic.files import BadFile, as_text, read_text
from tablic.records.read import MAX_BYTES, BadRecord, read_json

MANIFEST = "tournament.json"
Reader = Callable[[str], object]
"""Gives the JSON in a file, named by its path from the manifest's folder. Raises BadRecord."""
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


def is_archive(path: Path) -> bool:
    with contextlib.suppress(OSError):
        if path.is_dir() or path.name.lower() == MANIFEST:
            return True
        if path.is_file():  # a pipe can be read only once
            with path.open("rb") as file:
                return file.read(2) == b"PK"
    return False


@contextlib.contextmanager
def open_archive(path: Path) -> Iterator[Reader]:
    if path.is_dir() or path.name.lower() == MANIFEST:
        yield functools.partial(_from_folder, _folder_of(path))
        return
    try:
        packed = zipfile.ZipFile(path)
    except _DAMAGE:
        raise BadRecord("the zip is damaged or incomplete. Download it again") from None
    with packed:
        members = {PurePosixPath(each.filename.replace("\\", "/")): each for each in packed.infolist()}
        folders = [
            name.parent for name in members if name.name == MANIFEST and not any(map(is_clutter, name.parts))
        ]
        if len(folders) != 1:
            raise BadRecord(f"this is not one tournament's archive: it has {len(folders)} files {MANIFEST}")
        yield lambda name: read_json(lambda: _from_zip(packed, members.get(folders[0] / name)))


def _folder_of(path: Path) -> Path:
    if not path.is_dir():
        return path.parent
    inner = [] if (path / MANIFEST).exists() else list(path.glob(f"*/{MANIFEST}"))
    return inner[0].parent if len(inner) == 1 else path


def _from_folder(folder: Path, name: str) -> object:
    if not (folder / name).resolve().is_relative_to(folder.resolve()) or not (folder / name).is_file():
        raise BadRecord("the file is missing")
    return read_json(lambda: read_text(folder / name, MAX_BYTES))


def _from_zip(packed: zipfile.ZipFile, member: zipfile.ZipInfo | None) -> str:
    if member is None:
        raise BadFile("is missing")
    if member.file_size > MAX_BYTES:
        raise BadFile(f"is larger than {MAX_BYTES >> 20} MiB, the limit")
    # zipfile can't bound the memory that other methods take.
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadFile("has a password or an unusual compression method")
    try:
        with packed.open(member) as file:
            content = file.read(member.file_size)
    except _DAMAGE:
        raise BadFile("is damaged") from None
    return as_text(content, MAX_BYTES)
