"""Makes a rehearsal through the services that real people use, and deletes it."""

import math
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import Min, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.bots.models import ANCHOR
from arena.bots.teams import join_team
from arena.bots.uploading import upload
from arena.contests import admitting
from arena.contests.selectors import page_for
from arena.grades.milestones.planning import create_milestone, possible_opponents
from arena.jobs.steps import Moment
from arena.leagues.access import require_organiser
from arena.leagues.managing.archiving import delete_league
from arena.leagues.managing.copying import make_copy
from arena.leagues.models import League
from arena.rehearsals.cast import ABSENT, CAST, TEAM, TEAMMATE
from arena.rehearsals.models import Rehearsal, Sample
from arena.rehearsals.selectors import rehearsal_of
from arena.roster.importing import Options, import_students
from arena.roster.linking import link
from arena.roster.reading.students import ClassList, Listed
from arena.tournaments.models import Tournament
from arena.web.refusal import Refusal

PRIVATE = {"is_rehearsal": True, "is_public": False, "roster_only": True}
_WEEK = timedelta(weeks=1)
_MIN_UPLOADS_AN_HOUR = 100


@transaction.atomic
def make_rehearsal(by: User, league: League) -> tuple[Rehearsal, list[str]]:
    """Copies a league, and fills the copy with the made-up class. Also returns what the copy leaves out."""
    require_organiser(by, league)
    lock_user(by)
    if league.is_rehearsal or rehearsal_of(league, by):
        raise Refusal(_("You have a rehearsal of this league already. Delete it to start again."))
    name = _("%(name)s (rehearsal)")
    changes = PRIVATE | {
        "name": name % {"name": league.name[: 60 - len(name % {"name": ""})].strip()},
        "refuses_copies": league.refuses_copies,
        "languages": league.languages and sorted({*league.languages, "python"}),
        "uploads_an_hour": max(league.uploads_an_hour, _MIN_UPLOADS_AN_HOUR),
    }
    copy, left_out = make_copy(by, league, _shift_into_the_future(league), changes)
    _play_rounds_without_waiting(copy)
    if not copy.milestones.exists():
        _set_a_milestone(by, copy)
    rehearsal = Rehearsal.objects.create(league=copy, original=league)
    add_class(by, rehearsal)
    return rehearsal, left_out


def _shift_into_the_future(league: League) -> timedelta:
    """Gives the whole weeks after which every deadline is at least a day away."""
    tournaments = league.tournaments.exclude(status=Tournament.Status.CANCELLED)
    firsts = [
        league.milestones.aggregate(at=Min("due_at"))["at"],
        tournaments.aggregate(at=Min("deadline"))["at"],
    ]
    tomorrow = timezone.now() + timedelta(days=1)
    return math.ceil((tomorrow - min([tomorrow, *filter(None, firsts)])) / _WEEK) * _WEEK


def _play_rounds_without_waiting(league: League) -> None:
    league.tournaments.update(round_gap=0, round_times=[])
    for series in league.series.filter(pk__in=league.tournaments.values("series")):
        series.settings["round_gap"], series.first_times = 0, series.first_times[:2]
        series.save(update_fields=["settings", "first_times"])


def _set_a_milestone(by: User, league: League) -> None:
    opponents = possible_opponents(league)
    if opponent := opponents.filter(name=ANCHOR).first() or opponents.first():
        terms = {"games": 40, "win_share": 0.5, "points": 10, "late_days": 1, "late_penalty": 0.2}
        due_at = timezone.now() + _WEEK
        create_milestone(
            by, league, {"name": _("A sample milestone"), "opponent": opponent, "due_at": due_at, **terms}
        )


def add_class(by: User, rehearsal: Rehearsal) -> None:
    """Lists the made-up students, has them join, and hands their bots in. A worker then checks those."""
    league, ending = rehearsal.league, secrets.token_hex(3)
    listed = [
        Listed(
            str(number),
            {"student_id": f"S{number:02}", "given_name": str(part.name), "group": "AB"[number % 2]},
        )
        for number, part in enumerate(CAST.values(), 1)
    ]
    rows = import_students(by, league, ClassList(listed, []), Options()).added
    page, accounts = page_for(league), {}
    for (key, part), row in zip(CAST.items(), rows, strict=True):
        if key == ABSENT:
            continue
        user = accounts[key] = User.objects.create_user(
            f"sample-{key}-{ending}", is_sample=True, is_active=False
        )
        rehearsal.samples.create(user=user, part=key)
        link(row.invitation, user)
        if page.terms:
            admitting.enter(user, page, page.terms_hash, None, "")
        for file in part.uploads:
            upload(user, league, key, *file())
    join_team(league.bots.get(owner=accounts[TEAM]), accounts[TEAMMATE])


def delete_rehearsal(by: User, rehearsal: Rehearsal) -> None:
    delete_league(by, rehearsal.league, rehearsal.league.name)


def samples_without_a_league(now: Moment) -> QuerySet[User]:
    return User.objects.filter(is_sample=True).exclude(pk__in=Sample.objects.values("user"))


def delete_sample(user: User) -> None:
    user.delete()
