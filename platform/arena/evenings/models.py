from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy

from arena.accounts.models import User
from arena.bots.models import Version
from arena.jobs.models import Job
from arena.matches.models import new_seed
from arena.play.models import HumanGame, contested_seat
from arena.series.models import MAX_NAME_LENGTH, Repeatable
from tablic.shuffle import seed_hash

KIND = "evening"
MAX_DEALS = 24
TARGET = 1
"""A deal is one round, as in duplicate bridge. If that is tied, the game's rules add another."""
SHARED_SETTINGS = ("name", "version_id", "deals", "members_only")
_MIN_LENGTH_IN_A_SERIES = timedelta(minutes=5)


class Evening(Repeatable):
    """An evening, or with a `day`, a league's deal of that day. Its row is locked before its games'."""

    class Status(models.TextChoices):
        SCHEDULED = "scheduled", pgettext_lazy("an evening", "coming")
        OPEN = "open", pgettext_lazy("an evening", "open")
        CLOSED = "closed", pgettext_lazy("an evening", "closed")
        CANCELLED = "cancelled", pgettext_lazy("an evening", "cancelled")

    UNFINISHED = (Status.SCHEDULED, Status.OPEN)

    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, help_text="Empty for a deal of the day.")
    day = models.DateField(null=True, help_text="In UTC.")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+", help_text="In every other seat.")
    deals = models.PositiveSmallIntegerField(default=4)
    members_only = models.BooleanField(default=False)
    closes_at = models.DateTimeField()
    planned_close = models.DateTimeField(null=True, help_text="What `closes_at` was, if it ended early.")
    status = models.CharField(max_length=10, choices=Status, default=Status.SCHEDULED, db_index=True)
    ended_with_series = models.BooleanField(default=False, help_text="It returns if its series is resumed.")
    seed = models.CharField(max_length=64, default=new_seed, help_text="Secret until it has closed.")

    class Meta:
        ordering = ["-starts_at", "-id"]
        constraints = [
            models.UniqueConstraint(fields=["league", "day"], name="one_deal_a_day"),
            models.UniqueConstraint(fields=["series", "date_number"], name="one_evening_for_a_date"),
        ]

    def __str__(self) -> str:
        return self.name or gettext("The deal of the day")

    def get_absolute_url(self) -> str:
        return reverse("evening-deal", args=[self.pk, 1]) if self.day else reverse("evening", args=[self.pk])

    @property
    def shared_settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in SHARED_SETTINGS}

    @property
    def times(self) -> list[datetime]:
        return [self.starts_at, self.starts_at, self.closes_at]  # nobody enters beforehand

    @staticmethod
    def time_fields(times: Sequence[datetime]) -> dict[str, Any]:
        start, _deadline, close = times  # a change of the clocks may have swapped them
        return {"starts_at": start, "closes_at": close if close > start else start + _MIN_LENGTH_IN_A_SERIES}

    @property
    def is_scheduled(self) -> bool:
        return self.status == self.Status.SCHEDULED

    @property
    def is_skipped(self) -> bool:
        is_ahead = self.status == self.Status.CANCELLED and self.starts_at > timezone.now()
        return bool(is_ahead and self.series and not self.series.ended_at)

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.OPEN and timezone.now() < self.closes_at

    @property
    def is_closed(self) -> bool:
        return self.status == self.Status.CLOSED

    @property
    def is_unfinished(self) -> bool:
        return self.status in self.UNFINISHED

    @property
    def has_no_medals(self) -> bool:
        return not self.is_closed

    @property
    def seed_hash(self) -> str:
        return seed_hash(self.seed)

    @property
    def public_seed(self) -> str | None:
        return self.seed if self.is_closed else None

    def seat_in(self, deal: int) -> int:
        """Returns the seat that people hold in a deal."""
        return contested_seat(deal, self.league.players)


class Attendee(models.Model):
    """Someone who plays an evening's deals: an account, a visitor, or a bot that plays people's seat.

    With none of these, its account has been deleted. It stays, so that the others keep their places.
    """

    evening = models.ForeignKey(Evening, models.CASCADE, related_name="attendees")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    visitor_secret = models.CharField(max_length=32, blank=True, db_index=True, help_text="From the session.")
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    is_struck = models.BooleanField(default=False, help_text="By an organiser, or by signing in too late.")
    rank = models.PositiveIntegerField(null=True, help_text="Once the evening has closed.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["evening", "user"], name="one_try_for_a_person")]

    def __str__(self) -> str:
        return f"attendee {self.pk} of {self.evening}"

    @property
    def name(self) -> str:
        return (
            self.user.username if self.user else self.version.bot.name if self.version else gettext("Guest")
        )


class DealScore(models.Model):
    attendee = models.ForeignKey(Attendee, models.CASCADE, related_name="deal_scores")
    deal = models.PositiveSmallIntegerField(help_text="From 0.")
    game = models.OneToOneField(HumanGame, models.SET_NULL, null=True, related_name="+")
    lead = models.SmallIntegerField(null=True, help_text="Over the opponent. None while it is being played.")
    is_forfeit = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["attendee", "deal"], name="a_deal_once")]

    def __str__(self) -> str:
        return f"deal {self.deal} of {self.attendee}"


class BotDeal(Job):
    """A job in which one of the league's best bots plays a deal in people's seat."""

    attendee = models.ForeignKey(Attendee, models.CASCADE, related_name="+")
    deal = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return f"Bot's deal {self.pk}"
