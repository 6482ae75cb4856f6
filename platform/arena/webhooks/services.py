"""What organisers do to a league's webhooks. The pages and the API both come here."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from arena.accounts.models import User
from arena.leagues.access import require_open
from arena.leagues.events import EVENT_KINDS, Event, EventKind
from arena.leagues.locking import lock_league, lock_open_league
from arena.leagues.log import log_act
from arena.leagues.models import League
from arena.web.refusal import Refusal, TooMany
from arena.web.text import tidy_name
from arena.webhooks import phrases
from arena.webhooks.addresses import check_address, format_for
from arena.webhooks.models import MAX_NAME_LENGTH, TEST_EVENT, Delivery, Webhook
from arena.webhooks.queueing import advance, drop, locked_webhooks, pending, queue_delivery

MAX_WEBHOOKS = 10
MAX_TESTS_AN_HOUR = 20
TEST = EventKind(TEST_EVENT, gettext_lazy("A test"))


def event_choices() -> list[tuple[str, Any]]:
    return [(each.name, each.label) for each in EVENT_KINDS]


def privacy_warning(league: League) -> str | None:
    if league.is_public:
        return None
    return _(
        "This league is private, and a webhook takes its results out of it. Whoever reads the channel will "
        "see its announcements, its results, and the names of its bots and their owners."
    )


@transaction.atomic
def add_webhook(by: User, league: League, given: Mapping[str, Any], origin: str) -> Webhook:
    """Adds a webhook from the model's fields. `origin` is the site's address, for the links in messages."""
    league, url = lock_open_league(league.pk), given["url"]
    if league.is_rehearsal:
        raise Refusal(_("A rehearsal sends nothing out, so it can have no webhook."))
    check_address(url)
    if league.webhooks.count() >= MAX_WEBHOOKS:
        raise TooMany(_("A league can have %(most)s webhooks at most.") % {"most": MAX_WEBHOOKS})
    if league.webhooks.filter(url=url).exists():
        raise Refusal(_("The league has a webhook with that address already."), "url")
    fields = _cleaned(given) | {"format": given.get("format") or format_for(url)}
    webhook = league.webhooks.create(**fields, origin=origin, added_by=by)
    log_act(league, by, phrases.WEBHOOK_ADDED(name=str(webhook)))
    return webhook


@transaction.atomic
def change_webhook(by: User, webhook: Webhook, given: Mapping[str, Any]) -> Webhook:
    """Changes its name, events or language, or switches it on or off."""
    webhook = _lock(webhook)
    require_open(webhook.league)
    changes = {name: value for name, value in _cleaned(given).items() if value != getattr(webhook, name)}
    if not changes:
        return webhook
    if changes.get("is_enabled"):
        changes |= {"why_disabled": None, "refusals": 0, "added_by": by}
        _dismiss_notices(webhook)
    elif "is_enabled" in changes:
        drop(pending(webhook), phrases.NOT_SENT())
    for name, value in changes.items():
        setattr(webhook, name, value)
    webhook.save()
    advance(webhook)
    log_act(webhook.league, by, phrases.WEBHOOK_CHANGED(name=str(webhook)))
    return webhook


@transaction.atomic
def delete_webhook(by: User, webhook: Webhook) -> None:
    """Deletes it with its deliveries. That is possible in an archived league too, since it holds a secret."""
    webhook = _lock(webhook)
    _dismiss_notices(webhook)
    log_act(webhook.league, by, phrases.WEBHOOK_DELETED(name=str(webhook)))
    webhook.delete()


@transaction.atomic
def send_test(webhook: Webhook) -> Delivery:
    """Queues a test message, which is tried once. While one waits, that one is returned."""
    webhook = _lock(webhook)
    league, tests = webhook.league, webhook.deliveries.filter(event=TEST_EVENT)
    require_open(league)
    if waiting := tests.filter(state=Delivery.State.PENDING).first():
        return waiting
    if tests.filter(created_at__gt=timezone.now() - timedelta(hours=1)).count() >= MAX_TESTS_AN_HOUR:
        raise TooMany(_("A webhook takes %(most)s tests an hour.") % {"most": MAX_TESTS_AN_HOUR})
    path, text = league.get_absolute_url(), phrases.TEST_MESSAGE()
    return queue_delivery(webhook, Event(kind=TEST, league=league, title=league.name, path=path, text=text))


def _lock(webhook: Webhook) -> Webhook:
    lock_league(webhook.league_id)
    if current := locked_webhooks().filter(pk=webhook.pk).first():
        return current
    raise Http404


def _cleaned(given: Mapping[str, Any]) -> dict[str, Any]:
    fields = dict(given)
    if fields.get("name"):
        fields["name"] = tidy_name(fields["name"], MAX_NAME_LENGTH)
    if "events" in fields:
        fields["events"] = [each.name for each in EVENT_KINDS if each.name in fields["events"]]
    return fields


def _dismiss_notices(webhook: Webhook) -> None:
    webhook.league.notices.filter(path=webhook.get_absolute_url()).update(read=True)
