"""Tells a temporary outage of the database or the file store from an error in a job or a request."""

import sqlite3

from django.db import InterfaceError, OperationalError


class StoreUnavailable(OSError):
    """The file store is full or out of reach."""


def is_outage(error: BaseException) -> bool:
    if isinstance(cause := error.__cause__, sqlite3.Error):  # it calls bad SQL "operational" too
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        return code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
    if state := getattr(cause, "sqlstate", None):
        # PostgreSQL's classes: the connection, a lack of resources, a shutdown, an idle transaction ended.
        return bool(state.startswith(("08", "53", "57P", "25P03")))
    return isinstance(error, StoreUnavailable | OperationalError | InterfaceError)
