from dataclasses import replace

from django.utils.translation import gettext_lazy as _

from arena.accounts.personal_data import EXPORTED_TABLES, ExportedTable
from arena.jobs.kinds import JobKind
from arena.jobs.steps import STEPS, Pace, Step
from arena.jobs.tasks import declare_jobs
from arena.leagues.access import visible_leagues
from arena.leagues.attention import NEEDS_ATTENTION
from arena.leagues.events import EVENT_LISTENERS, EventListener
from arena.leagues.navigation import MANAGE_PAGES, ManagePage, Section, for_organisers
from arena.web.panels import PANELS, Panel
from arena.webhooks import attention, queueing
from arena.webhooks.models import DeliveryAttempt, Webhook
from arena.webhooks.tasks import attempt_delivery

FIRST_TRIES = declare_jobs(
    JobKind(
        task="arena.deliver_webhook",
        jobs=lambda: DeliveryAttempt.objects.filter(is_retry=False),
        work=attempt_delivery,
        weight=1,
        beside_slots=lambda: 2,
        max_slots=lambda slots: 0,
    )
)
# Retries have their own room, so that receivers which keep stalling hold up no other.
RETRIES = declare_jobs(
    replace(
        FIRST_TRIES,
        task="arena.retry_webhook",
        jobs=lambda: DeliveryAttempt.objects.filter(is_retry=True),
        beside_slots=lambda: 1,
    )
)
STEPS.add(Step.for_each(queueing.webhooks_to_wake, queueing.wake_webhook))
STEPS.add(Step(queueing.forget_old_deliveries, Pace.UPKEEP))
EVENT_LISTENERS.add(
    EventListener(
        queueing.is_subscribed_to,
        queueing.queue_event,
        queueing.reword_deliveries,
        queueing.drop_deliveries_about,
    )
)

MANAGE_PAGES.add(
    ManagePage("webhooks", _("Webhooks"), 50, for_organisers, ("webhook",), section=Section.LEAGUE)
)
NEEDS_ATTENTION.add(attention.concerns)
PANELS.add(
    Panel(
        "under a league's settings",
        "webhooks/reminder.html",
        lambda page: {} if page["league"].webhooks.filter(is_enabled=True).exists() else None,
    )
)

EXPORTED_TABLES.add(
    ExportedTable(
        "webhooks.webhook.added_by",
        "league_id name format events created_at",
        lambda user: Webhook.objects.filter(added_by=user, league__in=visible_leagues(user)),
    )
)
