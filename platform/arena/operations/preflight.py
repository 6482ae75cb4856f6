"""Start-up checks, which stop a misconfigured process with a one-line reason."""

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
    """Whether this is the site's file store, judged by the first house bots' files.

    One of them is enough: if only some are missing, the store is the right one but damaged.
    """
    house = Version.objects.filter(bot__owner=None).select_related("source").order_by("pk")[:4]
    return not house or any(default_storage.exists(each.source.path) for each in house)


def require_the_sites_files() -> None:
    """Refuses the wrong file store, with which a worker would fail every match and misplace its results."""
    if not has_the_sites_files():
        raise CommandError(
            "The file store lacks the files that the database names. "
            "Set ARENA_FILES to the folder or bucket that the rest of the site uses."
        )
