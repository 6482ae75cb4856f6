"""Removes files from the store, a day after the database has stopped naming them."""

from collections.abc import Iterable
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from arena.storage.models import DiscardedFile

GRACE = timedelta(days=1)


def discard_files(paths: Iterable[str]) -> None:
    """Call it in the transaction that forgets them, or before storing what no row names yet."""
    files = [DiscardedFile(path, timezone.now()) for path in paths if path]
    DiscardedFile.objects.bulk_create(files, ignore_conflicts=True)


def keep_files(paths: Iterable[str]) -> None:
    """Call it in the transaction that names them. A file named by its content may be stored again."""
    if (discarded := DiscardedFile.objects.filter(path__in=paths)).exists():
        discarded.delete()


def remove_discarded_files(most: int) -> int:
    due = DiscardedFile.objects.filter(discarded_at__lt=timezone.now() - GRACE)
    paths = list(due.values_list("path", flat=True)[:most])
    for path in paths:
        with transaction.atomic():
            if due.filter(path=path).delete()[0]:
                default_storage.delete(path)
    return len(paths)
