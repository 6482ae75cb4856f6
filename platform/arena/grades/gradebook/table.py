"""Builds the gradebook: a row for each student, and a column for each milestone or other source of points."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.grades.marks.selectors import marks_of
from arena.grades.milestones.selectors import results_of
from arena.grades.models import Attempt, Award, GradebookColumn, Mark, Milestone, Result
from arena.grades.points import total
from arena.leagues.models import League
from arena.roster.selectors import CourseStudent


class Heading(NamedTuple):
    name: str
    most_points: float
    milestone: Milestone | None = None
    column: GradebookColumn | None = None

    @property
    def key(self) -> str:
        """Names it for good, whatever it is renamed to."""
        return (
            f"milestone-{self.milestone.pk}" if self.milestone else f"column-{self.column and self.column.pk}"
        )


class Cell(NamedTuple):
    points: float | None
    """None while it is pending."""
    result: Result | None = None
    place: int | None = None
    copy_of: str = ""
    """The house or reference bot that the passing version copies. For staff."""
    mark: Mark | None = None

    @property
    def status(self) -> str:
        if self.result:
            return self.result.status
        if self.points is None:
            return "pending"
        if self.mark:
            return "marked"
        return "placed" if self.place else "missing"


class GradebookRow(NamedTuple):
    person: CourseStudent
    cells: list[Cell]

    @property
    def total(self) -> float:
        return total(cell.points or 0 for cell in self.cells)


class Gradebook(NamedTuple):
    headings: list[Heading]
    rows: list[GradebookRow]

    @property
    def most_points(self) -> float:
        return total(each.most_points for each in self.headings)


def gradebook(league: League, people: Sequence[CourseStudent], *, with_hidden: bool = False) -> Gradebook:
    """Builds these students' rows. Columns that are not published are left out unless asked for."""
    milestones = list(league.milestones.select_related("opponent"))
    columns = list(league.gradebook_columns.select_related("closing_run", "tournament"))
    columns = [each for each in columns if with_hidden or not each.is_hidden]
    marks = marks_of([each for each in columns if each.holds_marks], people)
    results = results_of(milestones, people)
    stored = Award.objects.filter(
        column__in=columns, user__in=[each.user_id for each in people if each.user_id]
    )
    awards: dict[tuple[int, int | None], Award] = {(each.column_id, each.user_id): each for each in stored}

    passes = Attempt.objects.filter(result__milestone__in=milestones, trial__passed=True)
    copies = dict(passes.exclude(version__copy_of="").values_list("result", "version__copy_of"))

    def awarded(column: GradebookColumn, person: CourseStudent) -> Cell:
        if column.holds_marks:
            mark = marks[column.pk, person.key]
            return Cell(mark.points, mark=mark)
        if award := awards.get((column.pk, person.user_id)):
            return Cell(award.points, place=award.place)
        return Cell(0 if column.settled_at else None)

    rows = []
    for person in people:
        own = [results[each.pk, person.user_id] for each in milestones]
        rows.append(
            GradebookRow(
                person,
                [Cell(each.points, each, copy_of=copies.get(each.pk, "")) for each in own]
                + [awarded(each, person) for each in columns],
            )
        )
    headings = [Heading(each.name, each.points, milestone=each) for each in milestones]
    return Gradebook(headings + [Heading(each.name, each.most_points, column=each) for each in columns], rows)
