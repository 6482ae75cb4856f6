"""Takes a backup while the site runs.

The tables are read at one moment, and the files afterwards. That is consistent, because a file is stored
before a row names it, never changes, and stays for a day after the last row has stopped naming it.
"""

import contextlib
import gzip
import io
import json
import logging
import os
import tarfile
import tempfile
import time
from pathlib import Path
from typing import IO, NamedTuple, cast

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management.base import CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from arena.operations.backups import tables
from arena.storage.disk import WholeFileStorage

logger = logging.getLogger(__name__)

FORMAT = 1
_AUTOMATIC_KEPT = 5


class Contents(NamedTuple):
    rows: int
    files: int


def new_backup_path(occasion: str) -> Path:
    folder = Path(settings.DATA_FOLDER, "backups")
    folder.mkdir(exist_ok=True)
    return folder / f"{occasion}-{timezone.now():%Y-%m-%d-%H%M%S}.tar.gz"


def save_backup(path: Path, *, with_files: bool = True) -> Contents:
    """Writes a backup to a file, atomically. Only its owner can read the file."""
    with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as draft:
        try:
            contents = write_backup(draft, with_files=with_files)
            draft.flush()
            os.fsync(draft.fileno())
            os.replace(draft.name, path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    return contents


def write_backup(output: IO[bytes], *, with_files: bool = True) -> Contents:
    with (
        gzip.GzipFile("", "wb", 1, output) as packed,  # most of it is compressed already
        tarfile.open(fileobj=packed, mode="w|") as archive,
    ):
        rows = _add_tables(archive, with_files)
        files = _add_files(archive) if with_files else 0
        _add(archive, "secret-key", io.BytesIO(settings.SECRET_KEY.encode()))
        _add(archive, "end", io.BytesIO())
    return Contents(rows, files)


def back_up_database(occasion: str) -> Path:
    """Backs up the database before a migration or a restore, and keeps the last few such backups.

    The file store is left out, since neither removes files.
    """
    path = new_backup_path(occasion)
    try:
        save_backup(path, with_files=False)
    except OSError as error:
        raise CommandError(f"Can't back up to {path}: {error.strerror}. Nothing was changed.") from None
    for old in sorted(path.parent.glob(f"{occasion}-*.tar.gz"))[:-_AUTOMATIC_KEPT]:
        old.unlink()
    return path


def back_up_before_migrating() -> None:
    executor = MigrationExecutor(connection)
    if applied := executor.loader.applied_migrations:
        require_known(list(applied), "The database")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            logger.warning("The database is backed up in %s", back_up_database("before-migrating"))


def require_known(migrations: list[tables.Migration], holder: str) -> None:
    if unknown := tables.unknown_migrations(migrations):
        raise CommandError(
            f"{holder} is from a later version of the site (it has {'.'.join(unknown[0])}). Upgrade first."
        )


def _add_tables(archive: tarfile.TarFile, with_files: bool) -> int:
    rows = 0
    with tables.read_snapshot():
        if not (migrations := tables.applied_migrations()):
            raise CommandError("There is no site in this database. Check ARENA_DATA and DATABASE_URL.")
        require_known(migrations, "The database")
        found = tables.tables_after(migrations)
        manifest = {
            "format": FORMAT,
            "taken_at": timezone.now().isoformat(),
            "with_files": with_files,
            "migrations": migrations,
            "columns": {name: tables.columns_of(table) for name, table in found.items()},
        }
        _add(archive, "manifest.json", io.BytesIO(json.dumps(manifest).encode()))
        for name, table in found.items():
            with tempfile.TemporaryFile(dir=settings.DATA_FOLDER) as lines:
                for line in tables.lines_of(table):
                    lines.write(line)
                    rows += 1
                _add(archive, f"tables/{name}.jsonl", lines)
    return rows


def _add_files(archive: tarfile.TarFile) -> int:
    files = 0
    for name in cast(WholeFileStorage, default_storage).every_name():
        with contextlib.suppress(FileNotFoundError), default_storage.open(name) as file:  # just removed
            _add(archive, f"files/{name}", file)
            files += 1
    return files


def _add(archive: tarfile.TarFile, name: str, content: IO[bytes]) -> None:
    member = tarfile.TarInfo(name)
    member.size, member.mode, member.mtime = content.seek(0, os.SEEK_END), 0o600, int(time.time())
    content.seek(0)
    archive.addfile(member, content)
    archive.members.clear()  # type: ignore[attr-defined]  # or it would remember a million of them
