from collections.abc import Sequence
from datetime import datetime
from typing import Any

from dateutil.relativedelta import relativedelta
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from arena.bots.models import Bot
from arena.contests.models import PageContent
from arena.leagues.models import League

MAX_NAME_LENGTH = 80


class Repeat(models.TextChoices):
    NEVER = "never", _("Once only")
    DAILY = "daily", _("Every day")
    WEEKLY = "weekly", _("Every week")
    MONTHLY = "monthly", _("Every month")


_STEPS: dict[str, relativedelta] = {
    Repeat.DAILY: relativedelta(days=1),
    Repeat.WEEKLY: relativedelta(weeks=1),
    Repeat.MONTHLY: relativedelta(months=1),
}


def usual_points() -> list[float]:
    return [10, 8, 6, 5, 4, 3, 2, 1]


class Series(models.Model):
    """A repeating event, and the settings that its dates share. Its row is locked before theirs.

    A date gets its row when it is next, or is moved or skipped.
    """

    league = models.ForeignKey(League, models.CASCADE, related_name="series")
    kind = models.CharField(max_length=20, help_text="One of DATE_KINDS.")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    settings = models.JSONField(default=dict, help_text="Its dates' shared settings, but for the name.")
    repeat = models.CharField(max_length=10, choices=Repeat)
    zone = models.CharField(max_length=60)
    first_number = models.PositiveIntegerField(default=1, help_text="Of the date that the rest follow from.")
    first_times = models.JSONField(help_text="That date's local start, deadline and round times.")
    bots = models.ManyToManyField(Bot, related_name="+", help_text="The organisers' list, for every date.")
    points = models.JSONField(default=usual_points, help_text="In this season's table, from the first place.")
    edits = models.PositiveIntegerField(default=0, help_text="Calendars tell newer from older by it.")
    ended_at = models.DateTimeField(null=True)

    class Meta:
        db_table = "tournaments_series"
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
        """Returns a date's default times.

        They are counted from the first date, so a short month shifts no later one.
        """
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
        db_table = "tournaments_closedseason"
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["series", "number"], name="a_season_closes_once")]

    def __str__(self) -> str:
        return f"season {self.number} of {self.series}"


class SeriesPage(PageContent):
    """What the pages of a series' coming dates say, except where one has been changed alone."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="pages")

    class Meta:
        db_table = "contests_seriespage"
        constraints = [models.UniqueConstraint(fields=["series"], name="one_page_for_a_series")]

    def __str__(self) -> str:
        return f"the page of {self.series}"


class Repeatable(models.Model):
    """An event that can be a date of a series."""

    league = models.ForeignKey(League, models.PROTECT, related_name="%(class)ss")
    zone = models.CharField(max_length=60, default="UTC", help_text="The zone of times without an offset.")
    starts_at = models.DateTimeField()
    repeat = models.CharField(max_length=10, choices=Repeat, default=Repeat.NEVER)
    series = models.ForeignKey(Series, models.SET_NULL, null=True, related_name="%(class)ss")
    date_number = models.PositiveIntegerField(default=0, help_text="Which of its series' dates it is.")
    own_settings = models.JSONField(default=list, help_text="Those that don't follow its series, by name.")
    edits = models.PositiveIntegerField(default=0, help_text="Calendars tell newer from older by it.")

    class Meta:
        abstract = True

    @property
    def shared_settings(self) -> dict[str, Any]:
        """The fields that a series holds for its dates, with `name` among them."""
        raise NotImplementedError

    @property
    def times(self) -> list[datetime]:
        """Its start, its deadline, and any other times that repeat with them."""
        raise NotImplementedError

    @staticmethod
    def time_fields(times: Sequence[datetime]) -> dict[str, Any]:
        """Gives the fields that store such times."""
        raise NotImplementedError

    @property
    def expected_start(self) -> datetime:
        return self.starts_at

    @property
    def is_scheduled(self) -> bool:
        raise NotImplementedError

    @property
    def is_skipped(self) -> bool:
        """Whether it is a cancelled date that is still ahead, in a series that goes on."""
        raise NotImplementedError
