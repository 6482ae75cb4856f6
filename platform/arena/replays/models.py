from django.db import models

from arena.accounts.models import User
from arena.jobs.models import Job
from arena.matches.models import Match


class Review(Job):
    """The expert's opinion of one game. It is made once, and shown to all who may see the match."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="+")
    game = models.PositiveIntegerField(help_text="Its index in the record.")
    requested_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    mistakes = models.JSONField(default=list, help_text="As `tablic.review` gives them, the worst first.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "game"], name="one_review_of_a_game")]

    def __str__(self) -> str:
        return f"Review {self.pk}"
