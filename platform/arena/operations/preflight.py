"""Stops a start that could only spoil work, with a line that says why."""

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management.base import CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from arena.bots.models import Version
from arena.jobs.broker import broker_problem
from bots_sandbox import LANGUAGES


def require_broker() -> None:
    if problem := broker_problem():
        raise CommandError(f"Can't use {'Redis' if settings.REDIS_URL else 'the broker folder'}: {problem}")


def require_known_languages() -> None:
    if unknown := [name for name in settings.WORKER_LANGUAGES if name not in LANGUAGES]:
        raise CommandError(f"ARENA_LANGUAGES names {unknown[0]!r}. Choose from {', '.join(LANGUAGES)}.")


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def require_migrations() -> None:
    if not is_migrated():
        raise CommandError("The database is not set up for this version of the site. Run `arena setup`.")


def has_the_sites_files() -> bool:
    """Looks for the first house bots. One that is missing among them is damage, and no other store."""
    house = Version.objects.filter(bot__owner=None).select_related("source").order_by("pk")[:4]
    return not house or any(default_storage.exists(each.source.path) for each in house)


def require_the_sites_files() -> None:
    """With the wrong file store, a worker would fail every match, and hide its results from the others."""
    if not has_the_sites_files():
        raise CommandError(
            "The file store lacks the files that the database names. "
            "Set ARENA_FILES to the folder or bucket that the rest of the site uses."
        )
