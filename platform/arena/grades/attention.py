"""What about a course's grading needs the staff now."""

from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.grades.closing_runs.grades import progress
from arena.grades.milestones.adjusting import why_not_releasable
from arena.leagues.attention import Concern
from arena.leagues.models import League


def concerns(league: League, user: User) -> Iterator[Concern]:
    for run in league.closing_runs.filter(settled_at=None).select_related("batch"):
        if progress(run).status == "incomplete":
            text = _("Closing run %(number)s can't finish, because some of its matches failed.")
            yield Concern(text % {"number": run.pk}, run.get_absolute_url(), _("Open it"), is_urgent=True)
    if not league.is_organised_by(user):
        return
    graded = league.milestones.exclude(graded_at=None)
    for milestone in graded.filter(secret_deals__isnull=False, secret_deals__released_at=None).distinct():
        if not why_not_releasable(milestone):
            text = _("%(name)s is graded. Students can see their games once you release the deals.")
            yield Concern(text % {"name": milestone}, milestone.get_absolute_url(), _("Open it"))
    for column in league.gradebook_columns.filter(published_at=None, marks__points__isnull=False).distinct():
        text = _("Students don't see their marks for %(name)s until you publish them.")
        yield Concern(text % {"name": column}, column.marks_path, _("Open it"))
    if league.is_course and not (league.milestones.exists() or league.gradebook_columns.exists()):
        path = reverse("new-milestone", args=[league.slug])
        yield Concern(_("No milestone has been set yet."), path, _("Set a milestone"))
