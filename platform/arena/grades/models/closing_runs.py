from django.db import models
from django.urls import reverse
from django.utils import timezone

from arena.accounts.models import User
from arena.bots.models import MAX_NAME_LENGTH, Bot, Version
from arena.bots.owners import WhyNotPlaying
from arena.leagues.models import League
from arena.matches.models import Batch
from tablic.house import HOUSE_BOTS


class ClosingRun(models.Model):
    """A league's frozen versions played for grades, apart from the ladder."""

    batch = models.OneToOneField(Batch, models.PROTECT, primary_key=True, related_name="+")
    league = models.ForeignKey(League, models.PROTECT, related_name="closing_runs")
    entrants = models.JSONField(
        default=list, help_text="The ids of the members' versions, in a random order."
    )
    house = models.JSONField(default=list, help_text="The ids of the house bots' versions.")
    repeats = models.PositiveIntegerField(default=0, help_text="An entrant's matches against one house bot.")
    games_each = models.PositiveIntegerField(help_text="What every entrant plays.")
    clock = models.JSONField(default=dict, help_text="`move_ms` and `bank_ms`, as they were at the start.")
    created_at = models.DateTimeField(default=timezone.now)
    settled_at = models.DateTimeField(null=True, db_index=True, help_text="Its grades never change after it.")

    class Meta:
        ordering = ["-batch_id"]

    def __str__(self) -> str:
        return f"Closing run {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("closing-run", args=[self.league.slug, self.pk])


class Grade(models.Model):
    """A row of a closing run's sheet: a member and their bot as they were at the start, and the result."""

    Note = WhyNotPlaying

    run = models.ForeignKey(ClosingRun, models.CASCADE, related_name="grades")
    member = models.ForeignKey(User, models.PROTECT, related_name="+")
    bot = models.ForeignKey(Bot, models.PROTECT, null=True, related_name="+")
    bot_name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    version = models.ForeignKey(Version, models.PROTECT, null=True, related_name="+")
    note = models.CharField(max_length=12, choices=Note, blank=True)
    games = models.PositiveIntegerField(default=0, help_text="This and the rest are stored as the run ends.")
    elo = models.FloatField(null=True)
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    beat = models.JSONField(
        default=dict, help_text="By house bot: whether the whole 95% interval against it lies above even."
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"the grade of {self.member} in {self.run}"

    @property
    def margin(self) -> float | None:
        return None if self.high is None or self.low is None else (self.high - self.low) / 2

    @property
    def beaten(self) -> list[str]:
        return [name for name in HOUSE_BOTS if self.beat.get(name)]
