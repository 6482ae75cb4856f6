"""Keeps programs by the hash of their content."""

import contextlib
import io
import zipfile
import zlib

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from arena.bots.models import StoredProgram
from arena.storage import file_cache
from arena.storage.discarding import keep_files
from arena.storage.reading import DamagedFile, open_stored
from bots_sandbox import Program
from bots_sandbox.program import unzip_files, zip_files


def store_program(program: Program) -> StoredProgram:
    """Stores a program unless it is there already. A damaged copy is replaced."""
    size = sum(map(len, program.files.values()))
    stored = StoredProgram(digest=program.digest(), language=program.language, entry=program.entry, size=size)
    keep_files([stored.path])
    if is_damaged(stored):
        default_storage.save(stored.path, ContentFile(zip_files(program.files)))
    StoredProgram.objects.bulk_create([stored], ignore_conflicts=True)
    return stored


def packed_files(stored: StoredProgram) -> bytes:
    """Returns the program's zip. Raises DamagedFile."""
    with open_stored(stored.path) as file:
        packed = file.read()
    if not _is_whole(stored, packed):
        raise DamagedFile(stored.path)
    return packed


def load_program(stored: StoredProgram) -> Program:
    """Unpacks the whole program into memory. Raises DamagedFile."""
    packed = file_cache.read(stored.digest)
    if not packed or not _is_whole(stored, packed):
        packed = packed_files(stored)
        file_cache.write(stored.digest, packed)
    return Program(unzip_files(packed), stored.language, stored.entry)


def is_damaged(stored: StoredProgram) -> bool:
    with contextlib.suppress(DamagedFile):
        packed_files(stored)
        return False
    return True


def _is_whole(stored: StoredProgram, packed: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            # A zip that is cut short can still open, as an archive that it holds.
            size = sum(member.file_size for member in archive.infolist())
            return size == stored.size and archive.testzip() is None
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError):
        return False
