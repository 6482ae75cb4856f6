"""Removes files from the store a day after the last row has stopped referring to them."""

from collections.abc import Iterable
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from arena.storage.models import DiscardedFile

GRACE = timedelta(days=1)


def discard_files(paths: Iterable[str]) -> None:
    """Schedules files for removal.

    Call it in the transaction that drops the references to them, or before storing files that no row refers
    to yet.
    """
    files = [DiscardedFile(path, timezone.now()) for path in paths if path]
    DiscardedFile.objects.bulk_create(files, ignore_conflicts=True)


def keep_files(paths: Iterable[str]) -> None:
    """Cancels the removal of files.

    Call it in the transaction that refers to them. A file that is named by its content may be discarded and
    then stored again.
    """
    if (discarded := DiscardedFile.objects.filter(path__in=paths)).exists():
        discarded.delete()


def remove_discarded_files(max_files: int) -> int:
    due = DiscardedFile.objects.filter(discarded_at__lt=timezone.now() - GRACE)
    paths = list(due.values_list("path", flat=True)[:max_files])
    for path in paths:
        with transaction.atomic():
            if due.filter(path=path).delete()[0]:
                default_storage.delete(path)
    return len(paths)
