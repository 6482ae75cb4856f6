"""Making, changing and deleting a milestone. The form and the API both come here."""

import copy
import math
from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.models import Bot, Version
from arena.bots.ownership import owner_ids_at
from arena.bots.services import set_reference
from arena.grades import phrases
from arena.grades.changes import note_grades_changed
from arena.grades.gradebook.names import require_free_name
from arena.grades.milestones import grading
from arena.grades.milestones.adjusting import reopen
from arena.grades.milestones.locking import lock_for_change
from arena.grades.models import Milestone, Result
from arena.jobs.broker import tick_soon
from arena.leagues.access import require_organiser
from arena.leagues.locking import lock_open_league
from arena.leagues.log import log_act
from arena.leagues.members import players
from arena.leagues.models import League, Notice
from arena.leagues.notices import notify
from arena.matches.batches import running as batches
from arena.matches.models import Batch
from arena.web.refusal import Refusal, TooMany
from arena.web.text import tidy_name
from arena.web.times import instant
from arena.web.zones import zone_names

MAX_MILESTONES, MAX_GAMES, MAX_LATE_DAYS, MAX_PRACTICES = 50, 2000, 30, 100
DEFAULT_GAMES = 200
_TASK = ("opponent", "games", "win_share")
_TERMS = ("name", *_TASK, "points", "zone", "due_at", "late_days", "late_penalty", "practices_a_day")


def possible_opponents(league: League) -> QuerySet[Bot]:
    """Gives the house bots and the reference bots that can play. A retired reference still can."""
    ready = league.bots.filter(active_version__isnull=False, disqualified=False)
    return ready.filter(owner=None, retired=False) | ready.filter(is_reference=True)


def whole_deals(league: League, games: int) -> int:
    """Rounds a number of games up, so that every deal is played from every seat."""
    legs = len(league.seating.legs())
    return math.ceil(games / legs) * legs


@transaction.atomic
def create_milestone(by: User, league: League, given: Mapping[str, Any]) -> Milestone:
    require_organiser(by, league)
    league = lock_open_league(league.pk)
    if league.milestones.count() >= MAX_MILESTONES:
        raise TooMany(_("A league can have %(most)s milestones at most.") % {"most": MAX_MILESTONES})
    milestone = Milestone(league=league)
    _store(by, milestone, given)
    milestone.secret_deals.create()
    League.objects.filter(pk=league.pk).update(is_course=True)
    log_act(
        league,
        by,
        phrases.MILESTONE_SET(name=milestone.name, time=milestone.due_at),
    )
    return milestone


@transaction.atomic
def edit_milestone(by: User, milestone: Milestone, given: Mapping[str, Any]) -> None:
    """Changes a milestone. More time reopens the results that could improve, and new points apply at once."""
    require_organiser(by, milestone.league)
    milestone = lock_for_change(milestone)
    before = {name: getattr(milestone, name) for name in _TERMS}
    as_it_was = copy.copy(milestone)
    milestone.edits += 1
    _store(by, milestone, given)
    if not (changed := [name for name in _TERMS if before[name] != getattr(milestone, name)]):
        return
    note_grades_changed(milestone.league_id)
    if milestone.has_begun:
        _require_no_harder(milestone, before)
    listed = ", ".join(f"{name} = {getattr(milestone, name)}" for name in changed)
    log_act(
        milestone.league,
        by,
        phrases.MILESTONE_CHANGED(name=before["name"], changes=listed),
    )
    if "points" in changed or "late_penalty" in changed:
        for result in milestone.results.filter(status=Result.Status.PASSED):
            grading.settle(result, Result.Status.PASSED, result.days_late)
            result.save()
    if "due_at" in changed:
        grading.keep_late_tries(_results_with_late_uploads(as_it_was))
    if "due_at" in changed or "late_days" in changed or ("zone" in changed and milestone.late_days):
        reopen(
            milestone,
            milestone.results.exclude(status=Result.Status.PASSED, days_late=0),
            with_more_time=True,
        )
    if "due_at" in changed:
        _tell_of_new_deadline(milestone)


def _results_with_late_uploads(milestone: Milestone) -> QuerySet[Result]:
    is_late = Q(created_at__gt=milestone.due_at) | Q(uploads__received_at__gt=milestone.due_at)
    late = Version.objects.filter(is_late, bot__league=milestone.league)
    teams = owner_ids_at(set(late.values_list("bot", flat=True)), timezone.now())
    return milestone.results.filter(user__in={user for team in teams.values() for user in team})


def _tell_of_new_deadline(milestone: Milestone) -> None:
    """Tells each student the deadline that holds for them."""
    students = players(milestone.league).values_list("user", flat=True)
    extended = milestone.results.filter(user__in=students, extended_to__gt=milestone.due_at)
    for result in extended:
        moved = phrases.YOUR_EXTENSION_HOLDS(
            time=result.deadline,
        )
        grading.tell(result, moved)
    notify(
        milestone.league,
        students.exclude(user__in=extended.values("user")),
        phrases.DEADLINE_MOVED(time=milestone.due_at),
        title=milestone.name,
        path=milestone.get_absolute_url(),
        zone=milestone.zone,
    )


def _require_no_harder(milestone: Milestone, before: Mapping[str, Any]) -> None:
    for name in _TASK:
        if before[name] != getattr(milestone, name):
            raise Refusal(_("Grading has begun, so this can't change. Set a new milestone instead."), name)
    for name in ("due_at", "late_days"):
        if getattr(milestone, name) < before[name]:
            raise Refusal(_("Grading has begun, so you can give more time, but not take it away."), name)


def _store(by: User, milestone: Milestone, given: Mapping[str, Any]) -> None:
    opponent_before, name_before = milestone.opponent_id, milestone.name
    for name in given.keys() - {"due_at"}:
        setattr(milestone, name, given[name])
    milestone.name = tidy_name(milestone.name, 80)
    if milestone.name != name_before:
        require_free_name(milestone)
    if milestone.zone not in zone_names():
        raise Refusal(_("That is not a time zone. Name one like Europe/Belgrade."), "zone")
    if "due_at" in given:
        milestone.due_at = instant(given["due_at"], milestone.zone, "due_at")
    milestone.games = whole_deals(milestone.league, milestone.games)
    if milestone.opponent_id != opponent_before:
        _admit_opponent(by, milestone.league, milestone.opponent)
        milestone.opponent_chosen_at = timezone.now()
    milestone.save()
    tick_soon()


def _admit_opponent(by: User, league: League, bot: Bot) -> None:
    """Checks that a bot can be a milestone's opponent. A staff member's bot is made a reference bot."""
    if bot.league_id == league.pk and bot.owner and league.is_staffed_by(bot.owner):
        set_reference(by, bot, True)
    if not possible_opponents(league).filter(pk=bot.pk).exists():
        raise Refusal(
            _("The opponent must be a working house bot or reference bot of this league."), "opponent"
        )


@transaction.atomic
def delete_milestone(by: User, milestone: Milestone) -> None:
    """Deletes it with its grades. The matches that were played stay, closed unless they were released."""
    require_organiser(by, milestone.league)
    milestone = lock_for_change(milestone)
    batches.cancel(Batch.objects.filter(trial__milestone=milestone))
    log_act(milestone.league, by, phrases.MILESTONE_DELETED(name=milestone.name))
    Notice.objects.filter(path=milestone.get_absolute_url()).delete()
    graded = milestone.results.exclude(earned=None, override=None).values_list("user", flat=True)
    path = reverse("course", args=[milestone.league.slug])
    notify(milestone.league, graded, phrases.DELETED_WITH_POINTS(), title=milestone.name, path=path)
    milestone.delete()
    note_grades_changed(milestone.league_id)
