import secrets

from django.db import models
from django.urls import reverse

from arena.accounts.models import User
from arena.bots.models import Version
from arena.jobs.models import Job
from arena.leagues.models import League
from tablic.shuffle import seed_hash


def new_seed() -> str:
    return secrets.token_hex(32)


class Match(Job):
    class Kind(models.TextChoices):
        LADDER = "ladder"
        FRIENDLY = "friendly"

    class Priority(models.IntegerChoices):
        SOMEONE_WAITS = 0
        BACKGROUND = 1

    league = models.ForeignKey(League, models.PROTECT, related_name="matches")
    kind = models.CharField(max_length=10, choices=Kind, help_text="Only ladder matches are rated.")
    priority = models.PositiveSmallIntegerField(choices=Priority, help_text="Lowest first.")
    requested_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    seed = models.CharField(max_length=64, default=new_seed, help_text="Secret until the match has finished.")
    deals = models.PositiveIntegerField()
    target = models.PositiveSmallIntegerField()
    draws = models.PositiveIntegerField(default=0, help_text="Games in which first place was shared.")
    record_path = models.CharField(max_length=200, blank=True, help_text="In the file store, once finished.")

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "matches"
        indexes = [models.Index(fields=["league", "-id"])]

    def __str__(self) -> str:
        return f"Match {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("match", args=[self.pk])

    @property
    def is_finished(self) -> bool:
        return self.status == self.Status.FINISHED

    @property
    def is_rated(self) -> bool:
        return self.kind == self.Kind.LADDER

    @property
    def seed_hash(self) -> str:
        return seed_hash(self.seed)

    @property
    def public_seed(self) -> str | None:
        return self.seed if self.is_finished else None


class Participant(models.Model):
    """One bot in one match, in the version that was active when the match was queued."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="participants")
    position = models.PositiveSmallIntegerField(help_text="Its index in the record's `bots`.")
    version = models.ForeignKey(Version, models.PROTECT, related_name="participations")
    wins = models.PositiveIntegerField(default=0)
    faults = models.PositiveIntegerField(default=0)
    first_fault = models.TextField(blank=True, help_text="Explained for the author. Private.")
    log_path = models.CharField(max_length=200, blank=True, help_text="Empty if it printed nothing. Private.")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["match", "position"], name="one_bot_in_a_position")]

    def __str__(self) -> str:
        return f"{self.version} in {self.match}"


class HeadToHead(models.Model):
    """All rated games between two versions. It changes in the transaction that stores a result."""

    league = models.ForeignKey(League, models.PROTECT, related_name="+")
    first = models.ForeignKey(Version, models.PROTECT, related_name="+")
    second = models.ForeignKey(Version, models.PROTECT, related_name="+")
    games = models.PositiveIntegerField(default=0)
    first_wins = models.FloatField(default=0, help_text="A shared place is half a win.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["first", "second"], name="one_total_for_a_pair"),
            models.CheckConstraint(
                condition=models.Q(first__lt=models.F("second")), name="a_pair_is_ordered"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.first} against {self.second}"
