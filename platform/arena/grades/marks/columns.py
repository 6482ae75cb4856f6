"""Changes a column of marks: its name, its full marks, and whether students see it."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.grades import phrases
from arena.grades.changes import note_grades_changed
from arena.grades.gradebook.awards import lock_column
from arena.grades.gradebook.names import require_free_name
from arena.grades.marks.selectors import marked_accounts
from arena.grades.models import GradebookColumn
from arena.grades.points import written
from arena.leagues.access import require_organiser
from arena.leagues.log import log_act
from arena.leagues.models import League
from arena.leagues.notices import notify
from arena.web.refusal import Refusal
from arena.web.text import tidy_name


def marks_column(league: League, column_id: int) -> GradebookColumn:
    return get_object_or_404(league.gradebook_columns.exclude(max_points=None), pk=column_id)


@transaction.atomic
def change_column(by: User, column: GradebookColumn, given: Mapping[str, Any]) -> GradebookColumn:
    """Applies any of `name`, `max_points` and `published`."""
    require_organiser(by, column.league)
    column = lock_column(column)
    if not column.holds_marks:
        raise Refusal(_("Only a column of marks can be changed."))
    _redefine(
        by, column, tidy_name(given.get("name", column.name), 80), given.get("max_points", column.max_points)
    )
    if given.get("published") and not column.published_at:
        column.published_at = timezone.now()
        log_act(column.league, by, phrases.MARKS_PUBLISHED(name=column.name))
        path, text = reverse("course", args=[column.league.slug]), phrases.YOUR_MARK_PUBLISHED()
        notify(column.league, marked_accounts(column), text, title=column.name, path=path)
    elif given.get("published") is False and column.published_at:
        column.published_at = None
        log_act(column.league, by, phrases.MARKS_HIDDEN(name=column.name))
    column.save()
    note_grades_changed(column.league_id)
    return column


def _redefine(by: User, column: GradebookColumn, name: str, max_points: float) -> None:
    if (name, max_points) == (column.name, column.max_points):
        return
    if not max_points:
        raise Refusal(_("Full marks must be more than 0."), "max_points")
    if max_points < (best := column.marks.aggregate(best=Max("points", default=0))["best"]):
        message = _("A student has %(points)s points, so full marks can't be fewer.")
        raise Refusal(message % {"points": written(best)}, "max_points")
    line = phrases.MARKS_COLUMN_CHANGED(before=column.name, name=name, points=written(max_points))
    column.name, column.max_points = name, max_points
    require_free_name(column)
    log_act(column.league, by, line)
