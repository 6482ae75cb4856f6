"""Finds rehearsals, and what comes next in one."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import Http404
from django.template import Context
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.models import Version
from arena.grades.models import Result
from arena.leagues.models import League
from arena.rehearsals.cast import CAST, Part
from arena.rehearsals.models import Rehearsal
from arena.tournaments.models import Tournament


class Deadline(NamedTuple):
    at: datetime
    name: str
    """That of its milestone or tournament."""
    label: str
    is_milestones_own: bool = False


class Progress(NamedTuple):
    """What the workers have yet to do."""

    bots_being_checked: int
    students_being_graded: int
    tournaments_under_way: int


def rehearsals_of(user: User) -> QuerySet[Rehearsal]:
    """Reads their roles afresh, so that it also finds one made while this request waited for a lock."""
    organised = user.memberships.filter(is_organiser=True).values("league")
    return Rehearsal.objects.filter(league__in=organised).select_related("league")


def rehearsal_of(original: League, user: User) -> Rehearsal | None:
    return rehearsals_of(user).filter(original=original).first()


def rehearsal_in(league: League) -> Rehearsal:
    rehearsal = Rehearsal.objects.filter(league=league).select_related("league").first()
    if rehearsal is None:
        raise Http404(_("This league is not a rehearsal."))
    return rehearsal


def coming_deadlines(league: League) -> list[Deadline]:
    """Lists deadlines, the ends of late days and extensions, and tournaments' starts, the next first."""
    found = []
    for milestone in league.milestones.filter(graded_at=None):
        name, (due_at, *late_days) = milestone.name, milestone.cutoffs_from(milestone.due_at)
        found.append(Deadline(due_at, name, _("the deadline"), True))
        for day, at in enumerate(late_days, 1):
            found.append(Deadline(at, name, _("the end of late day %(number)s") % {"number": day}))
        extended = milestone.results.filter(status=Result.Status.PENDING, extended_to__gt=due_at)
        ends = {at for result in extended for at in result.cutoffs} - set(late_days)
        found += [Deadline(at, name, _("an extended deadline")) for at in ends]
    for tournament in league.tournaments.filter(status=Tournament.Status.SCHEDULED):
        found.append(Deadline(tournament.expected_start, tournament.name, _("the start")))
    now = timezone.now()
    return sorted(each for each in found if each.at > now)


def progress_of(league: League) -> Progress:
    now = timezone.now()
    pending = Result.objects.filter(
        milestone__league=league, milestone__due_at__lte=now, status=Result.Status.PENDING
    )
    # A student who waits for a late day has been examined, and wakes at its end.
    being_graded = pending.filter(override=None).exclude(wake_at__gt=now)
    return Progress(
        Version.objects.filter(bot__league=league, status=Version.Status.CHECKING).count(),
        being_graded.values("user").distinct().count(),
        league.tournaments.filter(status__in=Tournament.UNFINISHED, starts_at__lte=now).count(),
    )


def cast_of(rehearsal: Rehearsal) -> list[tuple[Part, int | None]]:
    """Lists each part with the id of its account, if it has one."""
    accounts = dict(rehearsal.samples.values_list("part", "user"))
    return [(part, accounts.get(key)) for key, part in CAST.items()]


def notice_panel(page: Context) -> dict[str, Any] | None:
    league = page.get("league")
    is_shown = isinstance(league, League) and league.is_rehearsal and page.get("organising")
    return {} if is_shown and page["request"].resolver_match.url_name != "rehearsal" else None
