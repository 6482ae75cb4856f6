"""Each webhook's queue. Its messages leave one at a time and in order, but a test goes first."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from arena.jobs.broker import dispatch_soon
from arena.jobs.steps import Moment
from arena.leagues.events import Event, EventKind
from arena.leagues.models import League
from arena.translation.phrases import Phrase
from arena.webhooks import phrases
from arena.webhooks.messages import message_body
from arena.webhooks.models import TEST_EVENT, Delivery, DeliveryAttempt, Webhook

KEPT = timedelta(days=30)

_RECHECK_AFTER = timedelta(minutes=1)
"""While a try is under way. It matters only if the server fails at that try for good."""


def locked_webhooks() -> QuerySet[Webhook]:
    return Webhook.objects.select_for_update(of=["self"], no_key=True).select_related("league").order_by("pk")


def pending(webhook: Webhook) -> QuerySet[Delivery]:
    return webhook.deliveries.filter(state=Delivery.State.PENDING).order_by("pk")


def is_subscribed_to(league: League, kind: EventKind) -> bool:
    return any(
        kind.name in events
        for events in _enabled(Webhook.objects.all(), league).values_list("events", flat=True)
    )


def queue_event(event: Event) -> None:
    """Queues an event for each webhook that gets its kind. The caller has a transaction open."""
    for webhook in _enabled(locked_webhooks(), event.league):
        if event.kind.name in webhook.events and not _has_message_of(webhook, event):
            queue_delivery(webhook, event)


def _has_message_of(webhook: Webhook, event: Event) -> bool:
    """Says whether an event that is emitted again has reached this webhook, or still waits for it."""
    same = webhook.deliveries.filter(event=event.kind.name, subject=event.subject)
    return bool(event.subject) and same.exclude(state=Delivery.State.FAILED).exists()


def _enabled(webhooks: QuerySet[Webhook], league: League) -> QuerySet[Webhook]:
    return webhooks.none() if league.is_rehearsal else webhooks.filter(league=league, is_enabled=True)


def queue_delivery(webhook: Webhook, event: Event) -> Delivery:
    """Adds a message to a locked webhook's queue."""
    delivery = webhook.deliveries.create(
        event=event.kind.name,
        title=event.title,
        path=event.path,
        subject=event.subject,
        body=message_body(webhook, event),
    )
    advance(webhook)
    return delivery


def reword_deliveries(event: Event) -> None:
    for webhook in locked_webhooks().filter(league=event.league):
        pending(webhook).filter(path=event.path).update(body=message_body(webhook, event))


def drop_deliveries_about(league: League, path: str) -> None:
    for webhook in locked_webhooks().filter(league=league):
        drop(pending(webhook).filter(path=path), phrases.RETRACTED())
        advance(webhook)


def drop(deliveries: QuerySet[Delivery], why: Phrase) -> None:
    deliveries.update(state=Delivery.State.FAILED, body="", outcome=why)


def advance(webhook: Webhook) -> None:
    """Queues a locked webhook's next try as a job if it is due, or else notes when it will be."""
    now, waiting = timezone.now(), pending(webhook)
    under_way = DeliveryAttempt.objects.filter(
        delivery__webhook=webhook, status__in=DeliveryAttempt.UNFINISHED
    )
    delivery = waiting.filter(event=TEST_EVENT).first() or waiting.first()
    if delivery is None:
        webhook.wake_at = None
    elif under_way.exists():
        webhook.wake_at = now + _RECHECK_AFTER
    elif later := delivery.next_try_at:
        webhook.wake_at = later
    else:
        delivery.attempts.create(is_retry=delivery.tries > 0)
        webhook.wake_at = now + _RECHECK_AFTER
        dispatch_soon()
    webhook.save(update_fields=["wake_at"])


def webhooks_to_wake(now: Moment) -> QuerySet[Webhook]:
    return Webhook.objects.filter(wake_at__lte=now)


@transaction.atomic
def wake_webhook(webhook: Webhook) -> None:
    for current in locked_webhooks().filter(pk=webhook.pk):
        advance(current)


def forget_old_deliveries() -> None:
    Delivery.objects.filter(created_at__lt=timezone.now() - KEPT).delete()
