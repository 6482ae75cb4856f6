from arena.courses.models import Milestone
from arena.leagues.access import require_open


def lock(milestone_id: int) -> Milestone:
    """Locks and reads a milestone's row. It comes first in every transaction that changes anything in it."""
    rows = Milestone.objects.select_related("league").select_for_update(of=["self"], no_key=True)
    return rows.get(pk=milestone_id)


def lock_for_change(milestone: Milestone) -> Milestone:
    """Does the same for a person's request, which an archived league refuses."""
    milestone = lock(milestone.pk)
    require_open(milestone.league)
    return milestone
