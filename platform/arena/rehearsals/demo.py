"""A term for a newcomer to look at: a graded milestone, an open one, marks, and a finished tournament."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from arena.accounts.models import User
from arena.grades.gradebook.awards import add_column
from arena.grades.marks.giving import TypedMark, give_marks
from arena.grades.milestones.planning import create_milestone
from arena.ladder.starting import start_ladder
from arena.leagues.models import League, Membership
from arena.leagues.services import create_league
from arena.rehearsals.clock import pass_next_deadline
from arena.rehearsals.making import PRIVATE, add_class
from arena.rehearsals.models import Rehearsal
from arena.rehearsals.selectors import progress_of
from arena.roster.selectors import students
from arena.similarity.report import latest_report
from arena.tournaments.services.planning import create_tournament
from tablic.rules import BASIC
from tablic.tournament.formats import Format

_LEAGUE = {
    "name": "Demo class",
    "description": "A made-up class, halfway through its term.",
    "rules_json": BASIC.to_json(),
    "house_bots": ["random", "greedy", "careful"],
}
_MARKS = {"S01": ("18.5", "Clear, and the experiments support it."), "S09": ("15", ""), "S10": ("15", "")}
_DEADLINES_PASSED = 3
"""The first milestone's, its late day's, and the tournament's."""


def existing_demo() -> Rehearsal | None:
    return Rehearsal.objects.filter(is_demo=True, league__deleted_at=None).select_related("league").first()


@transaction.atomic
def make_demo(owner: User) -> Rehearsal:
    """Makes the class for `owner` and the site's organisers. Workers then play its matches."""
    league = create_league(owner, _LEAGUE | PRIVATE)
    others = User.objects.filter(is_organiser=True, is_active=True).exclude(pk=owner.pk)
    Membership.objects.bulk_create(Membership(league=league, user=each, is_organiser=True) for each in others)
    start_ladder(league)
    _plan_the_term(owner, league)
    rehearsal = Rehearsal.objects.create(league=league, is_demo=True)
    add_class(owner, rehearsal)
    report = add_column(owner, league, {"name": "Report", "max_points": 20})
    marked = [each for each in students(league) if each.student_id in _MARKS]
    give_marks(owner, report, [TypedMark(each.key, *_MARKS[each.student_id], 0) for each in marked])
    for _ in range(_DEADLINES_PASSED):
        pass_next_deadline(owner, rehearsal)
    return rehearsal


def _plan_the_term(owner: User, league: League) -> None:
    now = timezone.now()
    for opponent, days, terms in (
        ("greedy", 7, {"name": "Keep up with greedy", "points": 10, "games": 20, "win_share": 0.2}),
        ("careful", 28, {"name": "Beat careful", "points": 20, "games": 40, "win_share": 0.5}),
    ):
        own = {"opponent": league.bots.get(name=opponent), "due_at": now + timedelta(days)}
        create_milestone(owner, league, own | terms | {"late_days": 1, "late_penalty": 0.2})
    cup = {
        "name": "Class cup",
        "format": Format.SINGLE_ELIMINATION,
        "third_place": True,
        "starts_at": now + timedelta(14),
    }
    tournament = create_tournament(owner, league, cup, timedelta())
    add_column(
        owner,
        league,
        {"name": "Class cup", "tournament": tournament, "by_place": [5, 3, 2], "for_playing": 1},
    )


def is_played(rehearsal: Rehearsal) -> bool:
    league = rehearsal.league
    is_counted = not league.gradebook_columns.filter(tournament__isnull=False, settled_at=None).exists()
    return not any(progress_of(league)) and is_counted and latest_report(league) is not None
