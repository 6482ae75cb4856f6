from django.db import models

from arena.accounts.models import User


class Visit(models.Model):
    """When a person last saw the front page, and how their bots stood, so that it can say what is new."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    seen_at = models.DateTimeField()
    ranks = models.JSONField(default=dict, help_text="Each bot's rank and rating at `seen_at`, by its id.")
    earlier_at = models.DateTimeField(null=True, help_text="The end of the visit before this one.")
    earlier_ranks = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"the last visit of {self.user}"
