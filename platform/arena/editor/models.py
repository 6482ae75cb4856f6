from django.db import models
from django.utils import timezone

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.jobs.models import Job
from arena.leagues.models import League


class Draft(models.Model):
    """Work not yet submitted. A person has one for each bot, and one for a new bot in each language."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    bot = models.ForeignKey(Bot, models.CASCADE, null=True, related_name="+")
    language = models.CharField(max_length=20, blank=True, help_text="Of a new bot.")
    code = models.JSONField(help_text="A `Code`.")
    revision = models.PositiveIntegerField(default=0, help_text="Counts the saves, to notice a stale tab.")
    writer = models.CharField(max_length=40, blank=True, help_text="The tab that saved it last.")
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "bot"], name="one_draft_of_a_bot"),
            models.UniqueConstraint(
                fields=["user", "league", "language"], condition=models.Q(bot=None), name="one_new_draft"
            ),
        ]

    def __str__(self) -> str:
        return f"draft {self.pk} of {self.user}"


class Run(Job):
    """One unrated game of the editor's code against a house bot. It is kept for an hour."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    bot = models.ForeignKey(Bot, models.CASCADE, null=True, related_name="+")
    language = models.CharField(max_length=20)
    code = models.JSONField(null=True, help_text="A `Code`, until it has run.")
    opponent = models.CharField(max_length=20, help_text="A house bot's name.")
    seed = models.CharField(max_length=32)
    seconds = models.FloatField(default=0, help_text="What it took of a worker, for the quota.")
    outcome = models.BinaryField(default=b"", help_text="Compressed JSON, for a person's latest run only.")

    def __str__(self) -> str:
        return f"run {self.pk}"
