"""Watches what code does while it has a transaction open, and so SQLite's write lock."""

import contextlib
from collections import Counter

from django.db import connection


@contextlib.contextmanager
def rows_written():
    """Counts the rows that each transaction writes. A statement outside any is one of its own."""
    counts, depth = Counter(), len(connection.atomic_blocks)

    def watch(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        if sql.startswith(("INSERT", "UPDATE", "DELETE")):
            rows = sql.count("), (") + 1 if sql.startswith("INSERT") else context["cursor"].rowcount
            counts[tuple(connection.savepoint_ids[depth - 1 : depth]) or object()] += rows
        return result

    with connection.execute_wrapper(watch):
        yield counts


def calls_in_transactions(monkeypatch, module, *names):
    """Gives, for each of these functions that is called from now on, whether a transaction was ever open."""
    calls, depth = {}, len(connection.atomic_blocks)
    for name in names:

        def watched(*arguments, _name=name, _real=getattr(module, name), **options):  # noqa: B008
            calls[_name] = calls.get(_name, False) or len(connection.atomic_blocks) > depth
            return _real(*arguments, **options)

        monkeypatch.setattr(module, name, watched)
    return calls
