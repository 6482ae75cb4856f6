"""Reads marks."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet

from arena.accounts.models import User
from arena.grades.models import GradebookColumn, Mark
from arena.leagues.access import visible_leagues
from arena.roster.selectors import CourseStudent


def marks_of(
    columns: Sequence[GradebookColumn], people: Sequence[CourseStudent]
) -> dict[tuple[int, str], Mark]:
    """Returns marks by the column's id and the student's key. Missing ones are filled in, unsaved."""
    rows = [each.row_id for each in people if each.row_id]
    accounts = [each.user_id for each in people if not each.row_id]
    stored = Mark.objects.filter(Q(student__in=rows) | Q(user__in=accounts), column__in=columns)
    by_holder = {
        (each.column_id, each.student_id, each.user_id): each for each in stored.select_related("given_by")
    }
    found = {}
    for column in columns:
        for person in people:
            user_id = None if person.row_id else person.user_id
            mark = by_holder.get((column.pk, person.row_id, user_id))
            mark = mark or Mark(student_id=person.row_id, user_id=user_id)
            mark.column = column
            found[column.pk, person.key] = mark
    return found


def marked_accounts(column: GradebookColumn) -> list[int]:
    """Lists the members who have a mark or a comment in the column."""
    holders = column.marks.exclude(points=None, comment="").values_list("student__user", "user")
    members = column.league.memberships.filter(user__in=[listed or own for listed, own in holders])
    return list(members.values_list("user", flat=True))


def published_marks_of(user: User) -> QuerySet[Mark]:
    marks = Mark.objects.filter(Q(user=user) | Q(student__user=user), column__published_at__isnull=False)
    return marks.filter(column__league__in=visible_leagues(user))
