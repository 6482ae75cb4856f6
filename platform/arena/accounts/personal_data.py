"""Where each app declares what it holds about a person. `privacy` exports and deletes by these."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import QuerySet

from arena.accounts.models import User
from arena.translation.phrases import is_phrase, say
from arena.web.hooks import Hook

JOB_FIELDS = "status created_at ended_at"


class ExportedTable(NamedTuple):
    """Rows that link to an account, as a file of its export."""

    name: str
    """The file's name, which stays when a model is moved or renamed. It ends with the linking field."""
    fields: str
    """The fields' names, with spaces between. Nothing else but the primary key is exported."""
    rows: Callable[[User], QuerySet[Any]]
    """Selects only what the person may see."""


EXPORTED_TABLES: Hook[ExportedTable] = Hook()
ACCOUNT_LOCKS: Hook[Callable[[User], None]] = Hook()
"""Each callback locks the rows that an account's deletion will change, and that no league's lock guards.

The highest app runs first, to keep the lock order.
"""
ACCOUNT_DELETED: Hook[Callable[[User], None]] = Hook()
"""Is called under the locks of the account and its leagues, once it has left its teams.

Rows that still link to it afterwards go the way their `on_delete` says, except that protected ones stay.
"""


def named_fields(rows: QuerySet[Any], fields: str) -> list[dict[str, Any]]:
    """Reads the primary key and these fields of each row. A stored phrase is put into words."""
    found = rows.values(rows.model._meta.pk.attname, *fields.split())
    return [{name: say(each) if is_phrase(each) else each for name, each in row.items()} for row in found]
