"""A database's rows as lines of JSON, which mean the same to SQLite and PostgreSQL."""

import base64
import contextlib
import itertools
import json
import uuid
from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from django.db import connection, models, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils.duration import duration_iso_string

Migration = tuple[str, str]
Table = type[models.Model]

_BATCH = 2000


def applied_migrations() -> list[Migration]:
    return sorted(MigrationLoader(connection).applied_migrations)


def unknown_migrations(migrations: Iterable[Migration]) -> list[Migration]:
    known = MigrationLoader(None).graph.nodes
    return [each for each in migrations if each not in known]


def tables_after(migrations: list[Migration]) -> dict[str, Table]:
    state = MigrationLoader(None).graph.make_state(migrations, at_end=True)
    return {
        model._meta.db_table: model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def columns_of(table: Table) -> list[str]:
    return [field.attname for field in table._meta.concrete_fields]


@contextlib.contextmanager
def read_snapshot() -> Iterator[None]:
    """Opens a read-only snapshot of the database, which blocks no writer."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the writers' lock
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def lines_of(table: Table) -> Iterator[bytes]:
    rows = table._base_manager.order_by("pk").values_list("pk", *columns_of(table))
    batch = list(rows[:_BATCH])
    while batch:
        for row in batch:
            yield json.dumps(row[1:], default=_as_text, separators=(",", ":")).encode() + b"\n"
        batch = list(rows.filter(pk__gt=batch[-1][0])[:_BATCH])


def insert_lines(table: Table, columns: list[str], lines: Iterable[bytes]) -> None:
    """Inserts rows from JSON lines.

    It uses plain SQL, so that no default or automatic time replaces a value.
    """
    fields = [next(each for each in table._meta.concrete_fields if each.attname == name) for name in columns]
    quote = connection.ops.quote_name
    names = ", ".join(quote(str(field.column)) for field in fields)
    insert = f"INSERT INTO {quote(table._meta.db_table)} ({names}) VALUES ({', '.join(['%s'] * len(fields))})"
    rows = (list(map(_for_database, fields, json.loads(line))) for line in lines)
    with connection.cursor() as cursor:
        while batch := list(itertools.islice(rows, _BATCH)):
            cursor.executemany(insert, batch)


def _as_text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    if isinstance(value, uuid.UUID | Decimal):
        return str(value)
    raise TypeError(f"a backup can't hold a {type(value).__name__}")


def _for_database(field: "models.Field[Any, Any]", value: Any) -> Any:
    if connection.vendor == "postgresql":
        value = _without_nul(value)
    return field.get_db_prep_save(field.to_python(value), connection)


def _without_nul(value: Any) -> Any:
    """Replaces NUL characters, which SQLite stores but PostgreSQL refuses."""
    if isinstance(value, str):
        return value.replace("\0", "\ufffd")
    if isinstance(value, list):
        return list(map(_without_nul, value))
    if isinstance(value, dict):
        return {_without_nul(key): _without_nul(each) for key, each in value.items()}
    return value
