import math
from bisect import bisect_left
from datetime import datetime, timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import pgettext_lazy

from arena.accounts.models import User
from arena.bots.models import Bot, Version
from arena.grades.points import after_penalty
from arena.leagues.models import League
from arena.matches.models import Batch, new_seed
from arena.web.times import local_time, nearest_instant
from tablic.shuffle import seed_hash

DAY = timedelta(days=1)


class Milestone(models.Model):
    """Points for winning a share of the games against an opponent. Its row is the lock for all in it."""

    league = models.ForeignKey(League, models.PROTECT, related_name="milestones")
    name = models.CharField(max_length=80)
    opponent = models.ForeignKey(Bot, models.PROTECT, related_name="+")
    opponent_chosen_at = models.DateTimeField(
        default=timezone.now, help_text="A house bot plays with its version of that time."
    )
    games = models.PositiveIntegerField(help_text="A whole number of deals.")
    win_share = models.FloatField(help_text="From 0 to 1. Reaching it passes.")
    points = models.FloatField()
    zone = models.CharField(max_length=60, default="UTC", help_text="The zone of times without an offset.")
    due_at = models.DateTimeField()
    late_days = models.PositiveSmallIntegerField(default=0, help_text="By the clock of its zone.")
    late_penalty = models.FloatField(default=0, help_text="The share of the points that each one costs.")
    practices_a_day = models.PositiveSmallIntegerField(default=3, help_text="For each student.")

    opponent_version = models.ForeignKey(
        Version, models.PROTECT, null=True, related_name="+", help_text="Fixed when grading begins."
    )
    clock = models.JSONField(default=dict, help_text="`move_ms` and `bank_ms`, fixed when grading begins.")
    graded_at = models.DateTimeField(null=True, db_index=True, help_text="None while anything is left to do.")
    edits = models.PositiveIntegerField(default=0, help_text="Calendars tell newer from older by it.")

    class Meta:
        ordering = ["due_at", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("milestone", args=[self.league.slug, self.pk])

    @property
    def has_begun(self) -> bool:
        """Says whether grading has begun, after which the task itself can't change."""
        return self.opponent_version_id is not None

    @property
    def playing_version_id(self) -> int | None:
        """The opponent's version, in practice as in grading."""
        return self.opponent_version_id or self.opponent.version_id_for(self.opponent_chosen_at)

    @property
    def earlier_house_version(self) -> Version | None:
        """The opponent's version, if it is a house bot that has a newer one by now."""
        if self.opponent.owner_id is not None:
            return None
        return self.opponent.versions.filter(pk=self.playing_version_id or 0, active_in=None).first()

    @property
    def wins_needed(self) -> float:
        """The wins needed to pass, rounded up to a half, since a draw is half a win."""
        return math.ceil(round(2 * self.win_share * self.games, 6)) / 2

    @property
    def current_deals(self) -> "SecretDeals":
        return self.secret_deals.latest("pk")

    def points_when_late(self, days: int) -> float:
        return after_penalty(self.points, self.late_penalty, days)

    def cutoffs_from(self, deadline: datetime) -> list[datetime]:
        """Lists a deadline and the end of each late day, which keeps its hour when the clocks change."""
        local = local_time(deadline, self.zone)
        return [
            deadline,
            *(nearest_instant(local + day * DAY, self.zone) for day in range(1, self.late_days + 1)),
        ]


class Pin(models.Model):
    """A team's choice of the version that counts.

    Pins are never edited, so the pin at any past cutoff is known.
    """

    milestone = models.ForeignKey(Milestone, models.CASCADE, related_name="pins")
    bot = models.ForeignKey(Bot, models.CASCADE, related_name="+")
    version = models.ForeignKey(
        Version, models.CASCADE, null=True, related_name="+", help_text="None takes a pin back."
    )
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    until = models.DateTimeField(help_text="The deadline that it was made for.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"a pin of {self.bot} in {self.milestone}"


class SecretDeals(models.Model):
    """The deals that everyone plays. A milestone that is reopened after their release gets new ones."""

    milestone = models.ForeignKey(Milestone, models.CASCADE, related_name="secret_deals")
    seed = models.CharField(max_length=64, default=new_seed)
    released_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "secret deals"

    def __str__(self) -> str:
        return f"deals {self.pk} of {self.milestone}"

    @property
    def seed_hash(self) -> str:
        return seed_hash(self.seed)

    @property
    def public_seed(self) -> str | None:
        return self.seed if self.released_at else None


class MilestoneTrial(models.Model):
    """One program's games against a milestone's opponent: for a grade, or as practice on fresh deals."""

    milestone = models.ForeignKey(Milestone, models.CASCADE, related_name="trials")
    batch = models.OneToOneField(Batch, models.PROTECT, related_name="trial")
    deals = models.ForeignKey(SecretDeals, models.CASCADE, null=True, help_text="None for a practice.")
    seed = models.CharField(max_length=64, default=new_seed)
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    digest = models.CharField(max_length=64, help_text="Of its source. Equal programs share a graded trial.")
    opponent = models.ForeignKey(Version, models.PROTECT, related_name="+")
    games = models.PositiveIntegerField(help_text="At most.")
    practised_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    played = models.PositiveIntegerField(default=0)
    wins = models.FloatField(default=0)
    passed = models.BooleanField(default=False)
    ended_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        db_table = "courses_trial"
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["deals", "digest"], name="one_trial_for_a_program")]

    def __str__(self) -> str:
        return f"trial {self.pk} of {self.milestone}"


class Result(models.Model):
    """Where one student stands with one milestone."""

    class Status(models.TextChoices):
        PENDING = "pending", pgettext_lazy("a milestone", "pending")
        PASSED = "passed", pgettext_lazy("a milestone", "passed")
        FAILED = "failed", pgettext_lazy("a milestone", "failed")
        MISSING = "missing", pgettext_lazy("a milestone", "missing")
        REJECTED = "rejected", pgettext_lazy("a milestone", "rejected")
        DISQUALIFIED = "disqualified", pgettext_lazy("a milestone", "disqualified")

    milestone = models.ForeignKey(Milestone, models.CASCADE, related_name="results")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    extended_to = models.DateTimeField(null=True, help_text="Their own extension, or their team's.")
    own_extension = models.DateTimeField(null=True, help_text="No extension of their team cuts it short.")
    reminded_of = models.DateTimeField(
        null=True, help_text="The deadline whose reminder has been dealt with."
    )
    examined_until = models.DateTimeField(null=True, help_text="Uploads up to then have been considered.")
    wake_at = models.DateTimeField(null=True, help_text="When grading looks at it next.")
    status = models.CharField(max_length=12, choices=Status, default=Status.PENDING)
    earned = models.FloatField(null=True, help_text="The points, as they were last settled.")
    days_late = models.PositiveSmallIntegerField(default=0)
    override = models.FloatField(null=True, help_text="Points that staff have given instead.")
    override_reason = models.CharField(max_length=300, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["milestone", "user"], name="one_result_for_a_student")]
        indexes = [
            models.Index(fields=["milestone", "wake_at"]),
            models.Index(fields=["milestone", "status"]),
        ]

    def __str__(self) -> str:
        return f"the result of {self.user} in {self.milestone}"

    @property
    def is_pending(self) -> bool:
        return self.status == self.Status.PENDING

    @property
    def points(self) -> float | None:
        """The override if there is one, or else the earned points. None while pending."""
        if self.override is not None:
            return self.override
        return None if self.is_pending else self.earned

    @property
    def deadline(self) -> datetime:
        return max(self.milestone.due_at, self.extended_to or self.milestone.due_at)

    @property
    def cutoffs(self) -> list[datetime]:
        """The deadline, and the end of each late day."""
        return self.milestone.cutoffs_from(self.deadline)

    @property
    def next_cutoff(self) -> datetime | None:
        return next((each for each in self.cutoffs if each > timezone.now()), None)

    def days_late_at(self, moment: datetime) -> int:
        return bisect_left(self.cutoffs, moment)


class Attempt(models.Model):
    """A version that a student submitted by a deadline or by the end of a late day, with its receipt."""

    result = models.ForeignKey(Result, models.CASCADE, related_name="attempts")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    received_at = models.DateTimeField()
    sha256 = models.CharField(max_length=64)
    counts_from = models.DateTimeField(
        help_text="Later than its arrival if the student joined its team, or pinned it, later."
    )
    trial = models.ForeignKey(
        MilestoneTrial,
        models.CASCADE,
        null=True,
        related_name="attempts",
        help_text="None for a disqualified bot.",
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"an attempt with {self.version}"
