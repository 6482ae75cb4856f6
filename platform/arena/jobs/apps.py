from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db.backends.signals import connection_created


class JobsConfig(AppConfig):
    name = "arena.jobs"

    def ready(self) -> None:
        connection_created.connect(_limit_idle_transactions)


def _limit_idle_transactions(connection: Any, **details: Any) -> None:
    """Sets a timeout for idle transactions, so that a frozen machine can't hold its locks for ever.

    It is set after connecting, because PgBouncer refuses it as a start-up option.
    """
    if connection.vendor == "postgresql":
        connection.connection.execute(
            f"SET idle_in_transaction_session_timeout = '{settings.LEASE_SECONDS}s'"
        )
