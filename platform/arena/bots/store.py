"""Keeps programs by the hash of their content."""

import contextlib
import zipfile
import zlib

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from arena.bots.fingerprints import fingerprint, pack
from arena.bots.models import Fingerprint, StoredProgram
from arena.jobs import file_cache
from arena.jobs.discarding import keep_files
from bots_sandbox import Program
from bots_sandbox.program import unzip_files, zip_files


def store_program(program: Program) -> StoredProgram:
    size = sum(map(len, program.files.values()))
    stored = StoredProgram(digest=program.digest(), language=program.language, entry=program.entry, size=size)
    keep_files([stored.path])
    if not default_storage.exists(stored.path):
        default_storage.save(stored.path, ContentFile(zip_files(program.files)))
    StoredProgram.objects.bulk_create([stored], ignore_conflicts=True)
    return stored


def store_source(program: Program) -> StoredProgram:
    stored = store_program(program)
    if not Fingerprint.objects.filter(program=stored).exists():
        Fingerprint.objects.bulk_create(
            [Fingerprint(program=stored, hashes=pack(fingerprint(program)))], ignore_conflicts=True
        )
    return stored


def packed_files(stored: StoredProgram) -> bytes:
    with default_storage.open(stored.path) as file:
        return bytes(file.read())


def load_program(stored: StoredProgram) -> Program:
    if cached := file_cache.read(stored.digest):
        with contextlib.suppress(zipfile.BadZipFile, zlib.error):  # a damaged copy is fetched again
            return Program(unzip_files(cached), stored.language, stored.entry)
    packed = packed_files(stored)
    file_cache.write(stored.digest, packed)
    return Program(unzip_files(packed), stored.language, stored.entry)
