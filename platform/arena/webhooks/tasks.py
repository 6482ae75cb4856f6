"""Makes a try at a delivery, and decides what follows: the next message, a retry, or switching off."""

import random
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from arena.jobs.life_cycle import LeaseLost, finishing
from arena.jobs.models import Host
from arena.leagues.access import visible_leagues
from arena.leagues.events import is_outdated, note_dropped
from arena.leagues.log import log_act
from arena.leagues.notices import notify, organiser_ids
from arena.translation.phrases import Phrase
from arena.webhooks import phrases, sending
from arena.webhooks.models import Delivery, DeliveryAttempt, Webhook
from arena.webhooks.queueing import advance, drop, locked_webhooks, pending
from arena.webhooks.sending import Reply

PAUSES = [timedelta(seconds=each) for each in (5, 20, 60, 300, 1800, 2 * 3600, 6 * 3600, 16 * 3600)]
"""Before each retry. Together they are a little over a day."""

MAX_REFUSALS = 5
_JITTER = 0.1
_BAD_REQUEST, _GONE = 400, 410
_CHAT_IS_GONE = (401, 403, 404, _GONE)
"""Discord restricts a sender that goes on after these, and Slack asks for no retry."""


def attempt_delivery(job: DeliveryAttempt, host: Host) -> None:
    deliveries = Delivery.objects.select_related("webhook__league").filter(pk=job.delivery_id)
    delivery, reply = deliveries.filter(state=Delivery.State.PENDING).first(), None
    outdated = delivery is not None and is_outdated(delivery.event, delivery.subject)
    if delivery and not outdated and _may_send(delivery.webhook):
        reply = sending.send(delivery)
    with transaction.atomic():
        if delivery and outdated:
            note_dropped(delivery.event, delivery.subject)
        webhook = locked_webhooks().filter(pk__in=deliveries.values("webhook")).first()
        if webhook is None:
            raise LeaseLost  # it was deleted, and the job with it
        with finishing(job):
            if reply:
                _record(webhook, deliveries.get(), reply)
            elif outdated:
                drop(pending(webhook).filter(pk=job.delivery_id), phrases.OUTDATED())
            elif delivery:
                _switch_off(webhook, phrases.ORGANISER_LEFT())
            advance(webhook)


def _may_send(webhook: Webhook) -> bool:
    """Says whether whoever added it can still see the league. Nobody can see a deleted one."""
    return visible_leagues(webhook.added_by).filter(pk=webhook.league_id).exists()


def _record(webhook: Webhook, delivery: Delivery, reply: Reply) -> None:
    now, was_dropped = timezone.now(), not delivery.is_pending
    is_gone = reply.status in (_CHAT_IS_GONE if webhook.is_chat else [_GONE])
    # A chat will refuse the same message again, and it must not hold up the next.
    is_refused = webhook.is_chat and reply.status == _BAD_REQUEST
    delivery.tries, delivery.outcome = delivery.tries + 1, reply.outcome
    is_last_try = delivery.tries > len(PAUSES)
    if reply.is_success:
        delivery.state, delivery.body, webhook.refusals = Delivery.State.DELIVERED, "", 0
        pending(webhook).update(due_at=now)  # after a test that passed, the rest need not wait
    elif delivery.is_test or was_dropped or is_gone or is_refused or is_last_try:
        delivery.state, delivery.body = Delivery.State.FAILED, ""
        webhook.refusals += is_refused and not delivery.is_test
    else:
        delivery.due_at = now + PAUSES[delivery.tries - 1] * (1 + random.uniform(0, _JITTER))
    delivery.save()
    webhook.send_after = now + reply.wait
    webhook.save(update_fields=["send_after", "refusals"])
    if reply.is_success or delivery.is_test or was_dropped:
        return
    if is_gone:
        _switch_off(webhook, phrases.ADDRESS_GONE(last=reply.outcome))
    elif is_last_try or webhook.refusals >= MAX_REFUSALS:
        _switch_off(webhook, phrases.KEPT_FAILING(last=reply.outcome))


def _switch_off(webhook: Webhook, why: Phrase) -> None:
    drop(pending(webhook), phrases.NOT_SENT())
    if not webhook.is_enabled or webhook.league.deleted_at:
        return
    webhook.is_enabled, webhook.why_disabled = False, why
    webhook.save(update_fields=["is_enabled", "why_disabled"])
    league, text = webhook.league, phrases.WEBHOOK_DISABLED(name=str(webhook), why=why)
    log_act(league, None, text)
    notify(league, organiser_ids(league), text, title=league.name, path=webhook.get_absolute_url())
