"""What staff do to a milestone's results: extensions, overrides, grading again, and releasing the deals."""

from datetime import datetime

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.ownership import owner_ids_at
from arena.grades import phrases
from arena.grades.changes import note_grades_changed
from arena.grades.milestones import submissions, trials
from arena.grades.milestones.grading import keep_late_tries, tell
from arena.grades.milestones.locking import lock_for_change
from arena.grades.models import Milestone, Result
from arena.grades.points import written
from arena.jobs.broker import tick_soon
from arena.leagues.access import require_organiser
from arena.leagues.log import log_act
from arena.leagues.members import players
from arena.roster.selectors import student_of
from arena.translation.phrases import moment
from arena.web.refusal import Refusal
from arena.web.times import instant


def team_of(milestone: Milestone, student: User) -> list[User]:
    """Lists the student, and the students who own a bot with them today."""
    now = timezone.now()
    teams = owner_ids_at(submissions.bots_at(Result(milestone=milestone, user=student), now), now)
    mates = players(milestone.league).filter(user__in={pk for team in teams.values() for pk in team})
    return [student, *(each.user for each in mates if each.user != student)]


def _lock_for_student(milestone: Milestone, student: User) -> Milestone:
    milestone = lock_for_change(milestone)
    if student_of(milestone.league, student.pk) is None:  # they may have left meanwhile
        raise Refusal(_("No student of this league has that username."), "member")
    return milestone


@transaction.atomic
def extend(
    by: User, milestone: Milestone, student: User, until: datetime | None, *, team: bool, reason: str
) -> list[User]:
    """Extends a student's or their team's deadline, even to a time that has passed.

    None removes the extension. Returns the members of the team who keep a longer extension: their own, or
    another team's.
    """
    milestone, keeping = _lock_for_student(milestone, student), []
    until = until and instant(until, milestone.zone, "until")
    if until and until <= milestone.due_at:
        raise Refusal(_("An extension must end after the milestone's own deadline."), "until")
    replaced = submissions.result_for(milestone, student.pk).extended_to
    for person in team_of(milestone, student) if team else [student]:
        result = submissions.result_for(milestone, person.pk)
        if until and until > result.deadline:
            keep_late_tries([result])
        if not team or (person == student and until is None):
            result.own_extension = until
        before = result.deadline
        from_another_team = result.extended_to if result.extended_to != replaced else None
        result.extended_to = max(filter(None, [until, result.own_extension, from_another_team]), default=None)
        result.save(update_fields=["extended_to", "own_extension"])
        if result.extended_to != until:
            keeping.append(person)
        if result.deadline == before:
            continue
        Milestone.objects.filter(pk=milestone.pk).update(edits=milestone.edits + 1)
        reopen(milestone, milestone.results.filter(pk=result.pk), with_more_time=result.deadline > before)
        line = phrases.EXTENSION_SET(name=milestone.name, time=result.deadline)
        log_act(milestone.league, by, line, about=person, reason=reason)
        tell(result, phrases.YOUR_DEADLINE_MOVED(time=result.deadline))
    return keeping


class AboveMaximum(Refusal):
    """An override is above the milestone's points.

    It needs confirming, since it is usually a typing mistake.
    """


@transaction.atomic
def override(
    by: User, milestone: Milestone, student: User, points: float | None, reason: str, *, above_maximum: bool
) -> None:
    """Overrides a student's points for a milestone. None removes the override."""
    milestone = _lock_for_student(milestone, student)
    if points is not None and points > milestone.points and not above_maximum:
        message = _("%(points)s is more than the milestone's %(most)s points.")
        raise AboveMaximum(message % {"points": written(points), "most": written(milestone.points)}, "points")
    result = submissions.result_for(milestone, student.pk)
    if points is None:
        if result.override is None:
            return
        line = phrases.OVERRIDE_REMOVED(name=milestone.name)
        Milestone.objects.filter(pk=milestone.pk).update(graded_at=None)
    else:
        if (points, reason) == (result.override, result.override_reason):
            return
        line = phrases.OVERRIDE_SET(name=milestone.name, points=written(points))
    result.override, result.override_reason = points, "" if points is None else reason
    result.save(update_fields=["override", "override_reason"])
    note_grades_changed(milestone.league_id)
    log_act(milestone.league, by, line, about=student, reason=reason)
    tell(result, line)


@transaction.atomic
def grade_again(by: User, milestone: Milestone, student: User, reason: str) -> None:
    """Grades a student again, as after a disqualification. Games that were played are reused."""
    milestone = _lock_for_student(milestone, student)
    result = submissions.result_for(milestone, student.pk)
    reopen(milestone, milestone.results.filter(pk=result.pk), with_more_time=False)
    log_act(
        milestone.league,
        by,
        phrases.GRADED_AGAIN(name=milestone.name),
        about=student,
        reason=reason,
    )


def reopen(milestone: Milestone, results: QuerySet[Result], *, with_more_time: bool) -> None:
    """Makes these results pending again. Their earlier attempts still count. The caller holds the lock."""
    if with_more_time and milestone.current_deals.released_at:
        milestone.secret_deals.create()
    results.update(status=Result.Status.PENDING, examined_until=None, wake_at=timezone.now())
    Milestone.objects.filter(pk=milestone.pk).update(graded_at=None)
    note_grades_changed(milestone.league_id)
    tick_soon()


def why_not_releasable(milestone: Milestone) -> str:
    """Explains why the deals can't be released yet. Returns an empty string if they can."""
    last = milestone.results.aggregate(last=Max("extended_to"))["last"] or milestone.due_at
    end = milestone.cutoffs_from(max(last, milestone.due_at))[-1]
    if end > timezone.now():
        return _("The deals can be released after %(time)s, when the last deadline has passed.") % {
            "time": moment(end)
        }
    if (
        not milestone.has_begun
        or milestone.results.filter(status=Result.Status.PENDING, override=None).exists()
    ):
        return _("The deals can be released once everyone is graded.")
    return ""


@transaction.atomic
def release(by: User, milestone: Milestone) -> None:
    """Publishes the seed, and lets each student see their own matches and logs."""
    require_organiser(by, milestone.league)
    milestone = lock_for_change(milestone)
    if reason := why_not_releasable(milestone):
        raise Refusal(reason)
    if milestone.secret_deals.filter(released_at=None).update(released_at=timezone.now()):
        trials.matches_of(milestone.trials.all()).filter(hidden=True).update(hidden=False)
        log_act(milestone.league, by, phrases.DEALS_RELEASED(name=milestone.name))
