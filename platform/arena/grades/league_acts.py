"""What happens to grades when a league is archived or copied, or a bot is disqualified."""

from collections.abc import Iterator
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.grades.closing_runs.grades import progress, settle_if_ended
from arena.grades.closing_runs.running import cancel_closing_run
from arena.grades.models import Milestone
from arena.leagues.managing.copying import LeagueCopy, save_clone
from arena.leagues.models import League
from arena.web.refusal import Refusal
from arena.web.times import local_time, nearest_instant


def require_all_graded(by: User | None, league: League) -> None:
    """Refuses while anything is being graded. A closing run that is stuck is cancelled."""
    if milestone := league.milestones.filter(graded_at=None).first():
        raise Refusal(
            _("The milestone %(name)s is not graded yet. Wait for it, or delete it.") % {"name": milestone}
        )
    for run in league.closing_runs.filter(settled_at=None):
        if progress(run).status == "incomplete":
            cancel_closing_run(by, run)
        settle_if_ended(run)
        if not run.settled_at:
            raise Refusal(_("A closing run is being played already."))


def copy_milestones_and_columns(copy: LeagueCopy) -> None:
    for milestone in copy.old.milestones.select_related("opponent"):
        _copy_milestone(milestone, copy)
    for column in copy.old.gradebook_columns.select_related("tournament"):
        if column.holds_marks:
            save_clone(column, league=copy.new, published_at=None)
        elif tournament := copy.counterparts.get(column.tournament):
            save_clone(column, league=copy.new, tournament=tournament, settled_at=None)
        else:
            copy.left_out.append(column.name)


def _copy_milestone(old: Milestone, copy: LeagueCopy) -> None:
    if not (opponent := copy.counterparts.get(old.opponent)):
        message = _(
            "The opponent of %(name)s is no longer a house bot or a reference bot. Make it one again."
        )
        raise Refusal(message % {"name": old})
    due_at = nearest_instant(local_time(old.due_at, old.zone) + copy.shift, old.zone)  # at the same hour
    if due_at <= timezone.now():
        raise Refusal(
            _("%(name)s would be due in the past. Shift the dates further.") % {"name": old}, "weeks"
        )
    fresh: dict[str, Any] = {"opponent_version": None, "clock": {}, "graded_at": None, "edits": 0}
    fresh |= {"opponent": opponent, "opponent_chosen_at": timezone.now()}
    save_clone(old, league=copy.new, due_at=due_at, **fresh).secret_deals.create()


def effects_of_disqualification(bot: Bot) -> Iterator[str]:
    yield _("Finished tournaments and finished closing runs stay as they are.")
    yield _("Settled grades stay as they are, until you have them graded again.")
