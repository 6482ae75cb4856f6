from django.db import models

from arena.jobs.models import Job
from arena.leagues.models import League


class Comparison(Job):
    """A league's sources compared by a worker. The lists hold versions' ids."""

    league = models.ForeignKey(League, models.CASCADE, related_name="comparisons")
    compared = models.PositiveIntegerField(default=0, help_text="The number of versions.")
    groups = models.JSONField(
        default=list, help_text="For each group, rows of a version, its closest match and their overlap."
    )
    starters = models.JSONField(default=list, help_text="Those with next to no code of their own.")
    damaged = models.JSONField(default=list, help_text="Those whose stored source can't be read.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Comparison {self.pk}"
