from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db.backends.signals import connection_created


class JobsConfig(AppConfig):
    name = "arena.jobs"

    def ready(self) -> None:
        connection_created.connect(_limit_idle_transactions)


def _limit_idle_transactions(connection: Any, **details: Any) -> None:
    """Keeps a machine that freezes from holding its locks. PgBouncer would refuse it as a start-up option."""
    if connection.vendor == "postgresql":
        connection.connection.execute(
            f"SET idle_in_transaction_session_timeout = '{settings.LEASE_SECONDS}s'"
        )
