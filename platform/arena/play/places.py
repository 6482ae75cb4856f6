"""A table's bots run only while it has one of the site's places. Left alone, it gives its place up."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from arena.jobs.broker import dispatch_soon
from arena.jobs.models import Job
from arena.leagues.models import League
from arena.play.models import DealerJob, Table

IDLE = timedelta(minutes=3)
VISITORS_SHARE = 0.75
"""A visitor can become another by clearing cookies, so some places are kept for accounts."""


def keep_awake(table: Table) -> bool:
    """Finds or keeps a place for the table, and sees that a dealer comes. False if the site is full."""
    now = timezone.now()
    if table.awake_until <= now:
        with transaction.atomic():
            if not has_room(for_visitor=table.user_id is None):
                return False
            _extend(table)
    elif table.awake_until < now + IDLE * 0.9:  # spares most requests a write
        _extend(table)
    if not _dealers_at_work().filter(pk=table.dealer_id or 0).exists():
        call_dealer(table)
    return True


@transaction.atomic
def call_dealer(table: Table) -> None:
    """Queues a dealer for the table. One that is running already takes the table over from it."""
    table.dealer = DealerJob.objects.create()
    Table.objects.filter(pk=table.pk).update(dealer=table.dealer)
    dispatch_soon()


def _dealers_at_work() -> QuerySet[DealerJob]:
    holds_lease = Q(status=Job.Status.RUNNING, lease_until__gt=timezone.now())
    return DealerJob.objects.filter(Q(status=Job.Status.QUEUED) | holds_lease)


def has_room(*, for_visitor: bool) -> bool:
    """In a transaction. Others who ask wait for its end, so two can't take the last place."""
    League.objects.select_for_update(no_key=True).first()
    awake = Table.objects.filter(awake_until__gt=timezone.now())
    if for_visitor and awake.filter(user=None).count() >= settings.MOST_TABLES * VISITORS_SHARE:
        return False
    return bool(awake.count() < settings.MOST_TABLES)


def _extend(table: Table) -> None:
    table.awake_until = timezone.now() + IDLE
    Table.objects.filter(pk=table.pk).exclude(awaits=Table.Awaits.NOBODY).update(
        awake_until=table.awake_until
    )
