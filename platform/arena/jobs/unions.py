"""Asks many querysets one question in a single query."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet, Value


def numbered_union(querysets: Iterable[QuerySet[Any]], *fields: str) -> QuerySet[Any, tuple[Any, ...]]:
    """Combines them into distinct rows, each with its queryset's number and then the fields.

    Building it takes longer than running it, so keep it, and read it with `all()`.
    """
    first, *others = (
        rows.order_by().values_list(Value(number), *fields) for number, rows in enumerate(querysets)
    )
    return first.union(*others) if others else first.distinct()
