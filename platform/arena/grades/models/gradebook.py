from django.db import models
from django.urls import reverse

from arena.accounts.models import User
from arena.grades.models.closing_runs import ClosingRun
from arena.grades.points import total
from arena.leagues.models import League
from arena.roster.models import Student
from arena.tournaments.models import Tournament

MAX_COMMENT_LENGTH = 500


class GradebookColumn(models.Model):
    """A column of the gradebook that gives points for a tournament or a closing run, or holds marks."""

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
    max_points = models.FloatField(null=True, help_text="Only a column of marks has it.")
    published_at = models.DateTimeField(null=True, help_text="Until then, only the staff see its marks.")

    class Meta:
        db_table = "courses_column"
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(tournament__isnull=False, closing_run=None, max_points=None)
                | models.Q(tournament=None, closing_run__isnull=False, max_points=None)
                | models.Q(tournament=None, closing_run=None, max_points__isnull=False),
                name="a_column_has_one_source",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def marks_path(self) -> str:
        return reverse("marks", args=[self.league.slug, self.pk])

    @property
    def holds_marks(self) -> bool:
        return self.max_points is not None

    @property
    def is_hidden(self) -> bool:
        """Says whether it is a column of marks that students may not see yet."""
        return self.holds_marks and not self.published_at

    @property
    def most_points(self) -> float:
        if self.max_points is not None:
            return self.max_points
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


class Mark(models.Model):
    """The points and the comment that the staff gave one student in a column.

    It belongs to their row of the class list, so they need no account, or else to their account.
    """

    column = models.ForeignKey(GradebookColumn, models.CASCADE, related_name="marks")
    student = models.ForeignKey(Student, models.CASCADE, null=True, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    points = models.FloatField(null=True, help_text="None is no mark, which is not a zero.")
    comment = models.CharField(max_length=MAX_COMMENT_LENGTH, blank=True)
    given_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    revision = models.PositiveIntegerField(
        default=0, help_text="Rises with each change. 0 until it is saved."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["column", "student"], name="one_mark_for_a_row"),
            models.UniqueConstraint(fields=["column", "user"], name="one_mark_for_an_account"),
            models.CheckConstraint(
                condition=models.Q(student=None) ^ models.Q(user=None), name="a_mark_has_one_holder"
            ),
        ]

    def __str__(self) -> str:
        return f"mark {self.pk} in {self.column}"
