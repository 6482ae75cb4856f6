"""Queues large exports, and deletes old ones."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.jobs.broker import dispatch_soon
from arena.privacy.models import Export
from arena.storage.discarding import discard_files


@transaction.atomic
def queue_export(user: User) -> None:
    """Queues an export in place of the last one, unless that is still being packed."""
    lock_user(user)
    earlier = Export.objects.filter(user=user)
    if not earlier.filter(status__in=Export.UNFINISHED).exists():
        forget_exports(earlier)
        Export.objects.create(user=user)
        dispatch_soon()


@transaction.atomic
def forget_exports(exports: QuerySet[Export]) -> None:
    discard_files(exports.values_list("path", flat=True))
    exports.delete()


def forget_old_exports() -> None:
    forget_exports(Export.objects.filter(ended_at__lt=timezone.now() - Export.KEPT))
