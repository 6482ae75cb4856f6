"""What pages and the API read about milestones."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Prefetch
from django.utils import timezone

from arena.accounts.models import User
from arena.grades.milestones.chances import chance_of_passing
from arena.grades.models import Attempt, Milestone, Result
from arena.leagues.members import players
from arena.matches.durations import likely_game_seconds, total_slots
from arena.roster.selectors import CourseStudent

_WIN_SHARE_MARGIN = 0.05


class Deadline(NamedTuple):
    milestone: Milestone
    at: datetime


class MilestoneForecast(NamedTuple):
    """Estimates for a milestone's settings: the chances of passing, and the time to grade."""

    games: int
    wins_needed: float
    chance_above: float
    """The chance of passing for a bot whose share of wins is five percentage points above the required one.
    """
    chance_below: float
    students: int
    longest: timedelta
    """If no trial ended early."""


def results_of(
    milestones: Sequence[Milestone], people: Sequence[CourseStudent], *, with_attempts: bool = False
) -> dict[tuple[int, int | None], Result]:
    """Returns results keyed by milestone id and user id. Missing rows are filled in with unsaved ones."""
    by_id, users = {each.pk: each for each in milestones}, {each.user_id for each in people}
    rows = Result.objects.filter(milestone__in=by_id, user__in=[each for each in users if each])
    if with_attempts:
        rows = rows.prefetch_related(
            Prefetch("attempts", Attempt.objects.select_related("trial", "version__bot"))
        )
    found: dict[tuple[int, int | None], Result] = {(row.milestone_id, row.user_id): row for row in rows}
    for milestone in milestones:
        unstarted = Result(milestone=milestone)
        if unstarted.cutoffs[-1] <= timezone.now() and milestone.has_begun:
            unstarted.status, unstarted.earned = Result.Status.MISSING, 0
        for user in users:
            found.setdefault((milestone.pk, user), unstarted).milestone = milestone
    return found


def next_deadline(user: User) -> Deadline | None:
    """Finds a student's next deadline in any league, extensions included."""
    leagues = user.memberships.filter(is_organiser=False, is_assistant=False).values("league")
    unfinished = Milestone.objects.filter(league__in=leagues, league__archived_at=None, graded_at=None)
    if not (milestones := list(unfinished.select_related("league"))):
        return None
    results = results_of(milestones, [CourseStudent(user.pk, user.username)]).values()
    coming = [Deadline(each.milestone, each.deadline) for each in results if each.deadline > timezone.now()]
    return min(coming, key=lambda each: each.at, default=None)


def forecast(milestone: Milestone) -> MilestoneForecast:
    """Estimates the chances of passing and the time to grade. The milestone need not be saved."""
    league, games, needed = milestone.league, milestone.games, milestone.wins_needed
    students = max(players(league).count(), league.roster.enrolled().count(), 1)
    slots = total_slots()
    own = likely_game_seconds(league.terms(), league.bots.competing().exclude(owner=None))
    opponents = likely_game_seconds(league.terms(), [milestone.opponent])
    seconds = (own + opponents * (league.seating.sides - 1)) / league.seating.sides
    return MilestoneForecast(
        games,
        needed,
        chance_of_passing(milestone.win_share + _WIN_SHARE_MARGIN, games, needed),
        chance_of_passing(milestone.win_share - _WIN_SHARE_MARGIN, games, needed),
        students,
        timedelta(seconds=students * games * seconds / slots),
    )
