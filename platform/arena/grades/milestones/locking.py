from django.http import Http404
from django.utils.translation import gettext as _

from arena.grades.models import Milestone
from arena.leagues.locking import lock_open_league


def lock(milestone_id: int) -> Milestone | None:
    """Locks and reads a milestone's row, before anything in it changes. None if it has been deleted."""
    rows = Milestone.objects.select_related("league").select_for_update(of=["self"], no_key=True)
    return rows.filter(pk=milestone_id).first()


def lock_for_change(milestone: Milestone) -> Milestone:
    """Locks the league and the milestone for a user's change. Refuses if the league is archived."""
    lock_open_league(milestone.league_id)
    if (locked := lock(milestone.pk)) is None:
        raise Http404(_("This milestone has been deleted."))
    return locked
