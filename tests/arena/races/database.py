"""Puts a PostgreSQL database back as it was. Races commit, so no rollback can undo them."""

from django.apps import apps
from django.db import connection, transaction


def _tables():
    models = apps.get_models(include_auto_created=True)
    return sorted({model._meta.db_table for model in models if model._meta.managed})


def row_counts():
    with connection.cursor() as cursor:
        cursor.execute(" UNION ALL ".join(f"SELECT '{each}', count(*) FROM {each}" for each in _tables()))
        return dict(cursor.fetchall())


class SavedRows:
    """A copy of every table, in a schema of its own."""

    def __init__(self, schema):
        self.schema = schema
        connection.cursor().execute(f"CREATE SCHEMA {schema}")
        self._for_each_table("CREATE TABLE {copy} AS TABLE {table}")

    @transaction.atomic
    def restore(self):
        # Spares the checks of foreign keys, which these rows have passed.
        connection.cursor().execute("SET LOCAL session_replication_role = replica")
        self._for_each_table("DELETE FROM {table}; INSERT INTO {table} TABLE {copy}")

    def discard(self):
        connection.cursor().execute(f"DROP SCHEMA {self.schema} CASCADE")

    def _for_each_table(self, statement):
        statements = (statement.format(table=each, copy=f"{self.schema}.{each}") for each in _tables())
        connection.cursor().execute(";".join(statements))
