"""Asks many querysets at once whether they have rows."""

from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models import QuerySet


class WhichHaveRows:
    """Compiles its one query only once, since that takes many times longer than running it.

    So a queryset that depends on the time must use the database's `Now()`.
    """

    def __init__(self, querysets: Iterable[QuerySet[Any]]) -> None:
        parts = [rows.order_by().values("pk").query.sql_with_params() for rows in querysets]
        self._sql = "SELECT " + ", ".join(f"EXISTS ({sql})" for sql, _parameters in parts)
        self._parameters = [each for _sql, parameters in parts for each in parameters]

    def __call__(self) -> list[bool]:
        with connection.cursor() as cursor:
            cursor.execute(self._sql, self._parameters)
            return [bool(found) for found in cursor.fetchone()]
