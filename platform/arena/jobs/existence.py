"""Asks many querysets at once whether they have rows."""

from collections.abc import Mapping
from itertools import compress
from typing import Any, Generic, TypeVar

from django.db import connection
from django.db.models import QuerySet

Key = TypeVar("Key")


class WhichHaveRows(Generic[Key]):
    """Compiles its one query only once, since that takes many times longer than running it.

    So a queryset that depends on the time must use the database's `Now()`.
    """

    def __init__(self, querysets: Mapping[Key, QuerySet[Any]]) -> None:
        parts = [rows.order_by().values("pk").query.sql_with_params() for rows in querysets.values()]
        self._keys = list(querysets)
        self._sql = "SELECT " + ", ".join(f"EXISTS ({sql})" for sql, _parameters in parts)
        self._parameters = [each for _sql, parameters in parts for each in parameters]

    def __call__(self) -> list[Key]:
        """Returns the keys of the querysets that have rows now."""
        with connection.cursor() as cursor:
            cursor.execute(self._sql, self._parameters)
            return list(compress(self._keys, cursor.fetchone()))
