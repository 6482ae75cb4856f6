from django.db import models

from arena.accounts.models import User
from arena.grades.models.closing_runs import ClosingRun
from arena.grades.points import total
from arena.leagues.models import League
from arena.tournaments.models import Tournament


class GradebookColumn(models.Model):
    """A column of the gradebook that gives points for a tournament or a closing run."""

    league = models.ForeignKey(League, models.CASCADE, related_name="gradebook_columns")
    name = models.CharField(max_length=80)
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="+")
    closing_run = models.ForeignKey(ClosingRun, models.CASCADE, null=True, related_name="+")
    by_place = models.JSONField(default=list, help_text="The points of the best students' bots, in order.")
    for_playing = models.FloatField(default=0, help_text="For a bot in any lower place.")
    per_house_bot = models.FloatField(
        default=0, help_text="For each one beaten beyond doubt in a closing run."
    )
    settled_at = models.DateTimeField(null=True, db_index=True, help_text="When its points were stored.")

    class Meta:
        db_table = "courses_column"
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(tournament=None) ^ models.Q(closing_run=None),
                name="a_column_has_one_source",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def most_points(self) -> float:
        house_bots = len(self.closing_run.house) if self.closing_run else 0
        return total([max([*self.by_place, self.for_playing]), *[self.per_house_bot] * house_bots])


class Award(models.Model):
    column = models.ForeignKey(GradebookColumn, models.CASCADE, related_name="awards")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    place = models.PositiveIntegerField(help_text="Among the students' bots.")
    points = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["column", "user"], name="one_award_for_a_student")]

    def __str__(self) -> str:
        return f"the award of {self.user} in {self.column}"
