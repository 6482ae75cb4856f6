"""The names of a gradebook's columns. Milestones and other columns share them."""

from django.utils.translation import gettext as _

from arena.grades.models import GradebookColumn, Milestone
from arena.web.refusal import Refusal


def require_free_name(named: Milestone | GradebookColumn) -> None:
    """Refuses a name that another column has, in any case. The caller holds the league's lock."""
    league = named.league
    others: list[Milestone | GradebookColumn] = [*league.milestones.all(), *league.gradebook_columns.all()]
    for other in others:
        if other != named and other.name.casefold() == named.name.casefold():
            raise Refusal(_("The gradebook has a column of that name already."), "name")
