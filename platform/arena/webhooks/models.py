import base64
import secrets
from datetime import datetime

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from arena.accounts.models import User
from arena.jobs.models import Job
from arena.leagues.models import League
from arena.webhooks import phrases
from arena.webhooks.addresses import MAX_URL_LENGTH, shown_host

MAX_NAME_LENGTH = 60
TEST_EVENT = "test"


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def new_message_id() -> str:
    return f"msg_{secrets.token_hex(16)}"


class Webhook(models.Model):
    """An address that gets a league's events. Its row is the lock for its deliveries, and is taken last."""

    class Format(models.TextChoices):
        DISCORD = "discord", "Discord"
        SLACK = "slack", "Slack"
        JSON = "json", _("Signed JSON")

    league = models.ForeignKey(League, models.CASCADE, related_name="webhooks")
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, help_text="To tell it from the others.")
    url = models.CharField(max_length=MAX_URL_LENGTH, help_text="A secret: it is never shown again.")
    format = models.CharField(max_length=10, choices=Format)
    events = models.JSONField(help_text="The names of the kinds that it gets.")
    language = models.CharField(max_length=10, help_text="Of its messages.")
    secret = models.CharField(max_length=60, default=new_secret, help_text="Signs a JSON message.")
    origin = models.CharField(max_length=300, help_text="The site's address as its organiser saw it.")
    added_by = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", help_text="Or who last switched it on."
    )
    created_at = models.DateTimeField(default=timezone.now)
    is_enabled = models.BooleanField(default=True)
    why_disabled = models.JSONField(null=True, help_text="A phrase, if the site switched it off.")
    refusals = models.PositiveSmallIntegerField(default=0, help_text="Messages in a row that a chat refused.")
    send_after = models.DateTimeField(default=timezone.now, help_text="By the receiver's rate limit.")
    wake_at = models.DateTimeField(null=True, db_index=True, help_text="When its queue is looked at next.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name or f"{self.get_format_display()} ({self.host})"

    def get_absolute_url(self) -> str:
        return reverse("webhook", args=[self.league.slug, self.pk])

    @property
    def host(self) -> str:
        return shown_host(self.url)

    @property
    def site_url(self) -> str:
        return settings.SITE_URL or self.origin

    @property
    def is_chat(self) -> bool:
        return self.format != self.Format.JSON


class Delivery(models.Model):
    """One message for one webhook. Every attempt at it has the same id."""

    class State(models.TextChoices):
        PENDING = "pending", pgettext_lazy("a message", "waiting")
        DELIVERED = "delivered", pgettext_lazy("a message", "delivered")
        FAILED = "failed", pgettext_lazy("a message", "not delivered")

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    message_id = models.CharField(max_length=40, default=new_message_id, help_text="Sent as `webhook-id`.")
    event = models.CharField(max_length=60)
    title = models.CharField(max_length=200, help_text="The name of what it is about.")
    path = models.CharField(max_length=200, help_text="The page of what it is about.")
    subject = models.CharField(max_length=40, blank=True, help_text="Its event's, if that can be outdated.")
    body = models.TextField(help_text="It names people, so it is erased when the delivery ends.")
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    tries = models.PositiveSmallIntegerField(default=0)
    outcome = models.JSONField(null=True, help_text="A phrase: how the last try ended.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    due_at = models.DateTimeField(default=timezone.now, help_text="No try is made earlier.")

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "deliveries"

    def __str__(self) -> str:
        return f"delivery {self.pk}"

    @property
    def is_test(self) -> bool:
        return self.event == TEST_EVENT

    @property
    def is_pending(self) -> bool:
        return self.state == self.State.PENDING

    @property
    def next_try_at(self) -> datetime | None:
        at = max(self.due_at, self.webhook.send_after)
        return at if self.is_pending and at > timezone.now() else None


class DeliveryAttempt(Job):
    """One try at a delivery. As a job it fails only if the server does, and not if the receiver does."""

    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="attempts")
    is_retry = models.BooleanField()

    def __str__(self) -> str:
        return f"Delivery attempt {self.pk}"

    def after_failing(self) -> None:
        pending = Delivery.objects.filter(pk=self.delivery_id, state=Delivery.State.PENDING)
        pending.update(state=Delivery.State.FAILED, body="", outcome=phrases.SERVER_FAILED())
