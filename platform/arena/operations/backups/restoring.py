"""Restores a backup. The whole file is checked before anything is changed."""

import gzip
import json
import os
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management.base import CommandError
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from arena.operations.backups import tables
from arena.operations.backups.writing import FORMAT, require_known

Manifest = dict[str, Any]


def checked_manifest(path: Path) -> Manifest:
    manifest, name = None, ""
    try:
        for name, content in _members(path):
            if name == "manifest.json":
                manifest = json.load(content)
            elif manifest is None:
                break
            elif {"..", "/"} & set(PurePosixPath(name.removeprefix("files/")).parts):
                raise ValueError(f"it names {name!r:.80}")
    except (gzip.BadGzipFile, tarfile.TarError, zlib.error, EOFError, ValueError) as error:
        if manifest is not None:
            raise CommandError(f"{path} is damaged or cut short: {error}. Nothing was changed.") from None
    except OSError as error:
        raise CommandError(f"Can't read {path}: {error.strerror}.") from None
    if not (isinstance(manifest, dict) and {"format", "migrations", "columns"} <= manifest.keys()):
        raise CommandError(f"{path} is not a file that `arena backup` wrote.")
    if manifest["format"] != FORMAT:
        raise CommandError(f"{path} is from a later version of the site. Upgrade first.")
    if name != "end":
        raise CommandError(f"{path} is cut short. Nothing was changed.")
    manifest["migrations"] = [tuple(each) for each in manifest["migrations"]]
    require_known(manifest["migrations"], str(path))
    return manifest


def restore_files(path: Path) -> None:
    for name, content in _members(path):
        if name.startswith("files/"):
            default_storage.save(name.removeprefix("files/"), ContentFile(content.read()))
        elif name == "secret-key":
            key = os.open(settings.DATA_FOLDER / name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
            with os.fdopen(key, "wb") as file:
                file.write(content.read())


def restore_tables(path: Path, manifest: Manifest) -> None:
    """Recreates the tables as they were at the backup, and inserts all its rows in one transaction."""
    drop_every_table()
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    steps = dict.fromkeys(step for each in manifest["migrations"] for step in graph.forwards_plan(each))
    executor.migrate(None, plan=[(executor.loader.graph.nodes[step], False) for step in steps])
    found = tables.tables_after(manifest["migrations"])
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            # SQLite let Đorđe and đorđe both sign up. A later migration keeps both, and drops this index.
            cursor.execute("DROP INDEX IF EXISTS one_user_for_a_name")
        for statement in connection.ops.sql_flush(no_style(), list(found)):  # a migration may have added rows
            cursor.execute(statement)
        for name, content in _members(path):
            if name.startswith("tables/"):
                table = PurePosixPath(name).stem
                tables.insert_lines(found[table], manifest["columns"][table], content)
            elif name != "manifest.json":
                break
        for statement in connection.ops.sequence_reset_sql(no_style(), list(found.values())):
            cursor.execute(statement)


def drop_every_table() -> None:
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.constraint_checks_disabled(), transaction.atomic(), connection.cursor() as cursor:
        for name in connection.introspection.table_names():
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(name)}{cascade}")


def _members(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    with gzip.open(path) as packed:
        with tarfile.open(fileobj=packed, mode="r|") as archive:
            while member := archive.next():
                if member.isfile() and (content := archive.extractfile(member)):
                    yield member.name, content
                archive.members.clear()  # type: ignore[attr-defined]
        while packed.read(1 << 20):  # gzip's checksum comes last
            pass
