from datetime import datetime
from typing import Any

from dateutil.relativedelta import relativedelta
from django.db import models
from django.urls import reverse
from django.utils import timezone

from arena.bots.models import Bot
from arena.leagues.models import League
from arena.tournaments.models.tournaments import MAX_NAME_LENGTH, Tournament

_STEPS: dict[str, relativedelta] = {
    Tournament.Repeat.DAILY: relativedelta(days=1),
    Tournament.Repeat.WEEKLY: relativedelta(weeks=1),
    Tournament.Repeat.MONTHLY: relativedelta(months=1),
}


def usual_points() -> list[float]:
    return [10, 8, 6, 5, 4, 3, 2, 1]


class Series(models.Model):
    """Tournaments that come again, and the settings that they share. Its row is locked before theirs.

    A date gets its tournament when it is next, or is moved or skipped.
    """

    league = models.ForeignKey(League, models.CASCADE, related_name="series")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    settings = models.JSONField(default=dict, help_text="Its dates' SHARED_SETTINGS, but for the name.")
    repeat = models.CharField(max_length=10, choices=Tournament.Repeat)
    zone = models.CharField(max_length=60)
    first_number = models.PositiveIntegerField(default=1, help_text="Of the date that the rest follow from.")
    first_times = models.JSONField(help_text="That date's local start, deadline and round times.")
    bots = models.ManyToManyField(Bot, related_name="+", help_text="The organisers' list, for every date.")
    points = models.JSONField(default=usual_points, help_text="In this season's table, from the first place.")
    edits = models.PositiveIntegerField(default=0, help_text="Calendars tell newer from older by it.")
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "series"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("series", args=[self.pk])

    @property
    def shared_settings(self) -> dict[str, Any]:
        return {"name": self.name, **self.settings}

    @shared_settings.setter
    def shared_settings(self, values: dict[str, Any]) -> None:
        self.settings = dict(values)
        self.name = self.settings.pop("name")

    def local_times(self, number: int) -> list[datetime]:
        """Gives a date's usual times. They are counted from the first, so a short month moves no other."""
        first = [datetime.fromisoformat(each) for each in self.first_times]
        start = first[0] + _STEPS[self.repeat] * (number - self.first_number)
        return [each + (start - first[0]) for each in first]


class ClosedSeason(models.Model):
    """A season that has been followed by another, with the points that its table gave."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="closed_seasons")
    number = models.PositiveIntegerField(help_text="From 1.")
    closed_at = models.DateTimeField(default=timezone.now, help_text="What starts later is in the next.")
    points = models.JSONField(help_text="From the first place.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["series", "number"], name="a_season_closes_once")]

    def __str__(self) -> str:
        return f"season {self.number} of {self.series}"
