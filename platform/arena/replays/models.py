from django.db import models

from arena.accounts.models import User
from arena.bots.models import Version
from arena.jobs.models import Job
from arena.matches.models import Match


class AskedReview(Job):
    """The expert's opinion of one game. It is made once, and shown to all who may watch that game."""

    requested_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    mistakes = models.JSONField(default=list, help_text="As `tablic.review` gives them, the worst first.")

    class Meta:
        abstract = True


class Review(AskedReview):
    match = models.ForeignKey(Match, models.CASCADE, related_name="+")
    game = models.PositiveIntegerField(help_text="Its index in the record.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "game"], name="one_review_of_a_game")]

    def __str__(self) -> str:
        return f"Review {self.pk}"


class Analysis(Job):
    """Where a version loses. Its first turn adds up the points, and each later one reviews a game."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    requested_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    games = models.PositiveIntegerField(null=True, help_text="That were added up; null before that.")
    accounts = models.JSONField(default=dict, help_text="As `tablic.breakdown` gives them, by opponent's id.")
    worst_games = models.JSONField(default=list, help_text="A match, a game and a position for each.")
    reviewed = models.PositiveSmallIntegerField(default=0, help_text="So many of the worst games.")
    mistakes = models.JSONField(default=list, help_text="Each with its `match` and `game`, the worst first.")

    class Meta:
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return f"Analysis {self.pk}"
