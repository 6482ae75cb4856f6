"""Reads from many querysets in a single SQL query."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet, Value


def numbered_union(querysets: Iterable[QuerySet[Any]], *fields: str) -> QuerySet[Any, tuple[Any, ...]]:
    """Returns the union of the querysets, as distinct rows of the queryset's index followed by `fields`.

    Building the query takes longer than running it, so cache it, and read it with `all()`.
    """
    first, *others = (
        rows.order_by().values_list(Value(number), *fields) for number, rows in enumerate(querysets)
    )
    return first.union(*others) if others else first.distinct()
