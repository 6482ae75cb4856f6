"""Grades milestones as they fall due. Every step starts from the database, so a restart loses nothing."""

import math
from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from arena.accounts.models import User
from arena.bots.deadlines import wait_for_uploads
from arena.bots.models import Version
from arena.bots.ownership import bots_owned_at
from arena.grades import phrases
from arena.grades.changes import note_grades_changed
from arena.grades.milestones import submissions
from arena.grades.milestones.locking import lock
from arena.grades.milestones.submissions import Submission
from arena.grades.milestones.trials import TrialPlanner
from arena.grades.models import Attempt, Milestone, MilestoneTrial, Result
from arena.grades.models.milestones import DAY
from arena.grades.points import written
from arena.jobs import life_cycle
from arena.jobs.steps import Moment, isolated
from arena.leagues.locking import lock_league_or_none
from arena.leagues.log import log_act
from arena.leagues.members import players
from arena.leagues.models import League, Membership
from arena.leagues.notices import notify
from arena.matches.batches.running import RETRY_PAUSE
from arena.matches.models import Match
from arena.similarity.report import compare_soon
from arena.translation.phrases import Phrase

_AT_A_TIME = 100


def milestones_due(now: Moment) -> QuerySet[Milestone]:
    """Finds the milestones whose grading should begin or continue now.

    Reminders and new members can wait for a later tick.
    """
    waking = Result.objects.filter(wake_at__lte=now).values("milestone")
    is_due = Q(due_at__lte=now, opponent_version=None) | Q(pk__in=waking)
    return Milestone.objects.filter(is_due, graded_at=None, league__archived_at=None)


def advance_milestones() -> None:
    """Looks at each milestone from a day before its deadline until it is graded."""
    is_near = Q(due_at__lte=timezone.now() + DAY) | Q(opponent_version__isnull=False)
    for milestone in Milestone.objects.filter(is_near, graded_at=None, league__archived_at=None):
        with isolated(milestone):
            _add_results_and_begin(milestone)
            _remind(milestone)
            grade_due_results(milestone)
            _finish_if_done(milestone)


def _add_results_and_begin(milestone: Milestone) -> None:
    if not (_newcomers(milestone).exists() or _is_due_to_begin(milestone)):
        return
    with transaction.atomic():
        if (current := lock(milestone.pk)) is None:
            return
        Result.objects.bulk_create(
            Result(milestone=current, user_id=user, wake_at=current.due_at)
            for user in _newcomers(current).values_list("user", flat=True)
        )
        if _is_due_to_begin(current):
            current.opponent_version_id = current.playing_version_id
            current.clock = {"move_ms": current.league.move_ms, "bank_ms": current.league.bank_ms}
            current.save(update_fields=["opponent_version", "clock"])
        milestone.refresh_from_db()


def grade_what_was_missed(league: League, user: User) -> None:
    """Reopens grading for the milestones on which this player has no result, as after being staff."""
    league.milestones.exclude(results__user=user).update(graded_at=None)


def _newcomers(milestone: Milestone) -> QuerySet[Membership]:
    return players(milestone.league).exclude(user__in=milestone.results.values("user"))


def _is_due_to_begin(milestone: Milestone) -> bool:
    return not milestone.has_begun and milestone.due_at <= timezone.now()


def _remind(milestone: Milestone) -> None:
    """Reminds students who have submitted no working bot and whose deadline is within a day, once per
    deadline.
    """
    now, due = timezone.now(), F("milestone__due_at")
    near = milestone.results.annotate(until=Greatest(due, Coalesce("extended_to", due)))
    near = near.filter(status=Result.Status.PENDING, until__range=(now, now + DAY))
    for result in near.filter(Q(reminded_of=None) | ~Q(reminded_of=F("until")))[:_AT_A_TIME]:
        has_no_submission = submissions.version_in(result, result.deadline) is None
        with transaction.atomic():
            unchanged = Result.objects.filter(pk=result.pk, reminded_of=result.reminded_of)
            if unchanged.update(reminded_of=result.deadline) and has_no_submission:
                tell(
                    result,
                    phrases.DEADLINE_REMINDER(time=result.deadline),
                )


def grade_due_results(milestone: Milestone) -> None:
    due = milestone.results.filter(wake_at__lte=timezone.now(), milestone__opponent_version__isnull=False)
    for result_id in due.order_by("wake_at", "pk").values_list("pk", flat=True)[:_AT_A_TIME]:
        with isolated(f"result {result_id}"), transaction.atomic():
            if (current := lock(milestone.pk)) and (result := current.results.filter(pk=result_id).first()):
                result.wake_at = _grade(result) if result.is_pending else None
                result.save()


def _grade(result: Result) -> datetime | None:
    """Grades a pending result as far as possible.

    Returns when to try again, or None if it is settled or waits for matches. A later upload is played only if
    no earlier one has passed, so uploading again never costs points.
    """
    milestone = result.milestone
    while True:
        # After a reopening, a late attempt waits until the cutoffs before it have been examined again.
        horizon = min(max(result.examined_until or result.deadline, result.deadline), result.cutoffs[-1])
        made = result.attempts.filter(counts_from__lte=horizon).select_related("trial", "version__bot")
        attempts = sorted(made, key=lambda each: result.days_late_at(each.counts_from))
        standing = [each for each in attempts if not each.version.bot.disqualified]
        for attempt in standing:
            if attempt.trial is None:
                attempt.trial = _graded_trial(milestone, attempt.version)
                attempt.save(update_fields=["trial"])
            if attempt.trial.ended_at is None:
                return None
            if attempt.trial.passed:
                settle(result, Result.Status.PASSED, result.days_late_at(attempt.counts_from))
                return None
        unexamined = [
            each for each in result.cutoffs if not result.examined_until or each > result.examined_until
        ]
        if not unexamined:
            settle(result, _why_not_passed(result, attempts, standing))
            return None
        if unexamined[0] > timezone.now():
            return unexamined[0]
        if not _record_submissions(result, unexamined[0]):
            return timezone.now()


def _graded_trial(milestone: Milestone, version: Version) -> MilestoneTrial:
    """Finds or starts this program's trial on the current deals. The caller holds the milestone's lock."""
    deals = milestone.current_deals
    if trial := milestone.trials.filter(deals=deals, digest=version.source_id).first():
        return trial
    terms = {"seed": deals.seed, "opponent": milestone.opponent_version, "games": milestone.games}
    return GradedTrialPlanner.start(milestone, version, deals=deals, **terms)


class GradedTrialPlanner(TrialPlanner):
    """Plays a trial on the milestone's secret deals, and stops as soon as the outcome is certain."""

    kind, weight = Match.Kind.MILESTONE, 4

    def games_surely_needed(self) -> int:
        left, to_win = self.trial.games - self.trial.played, self.milestone.wins_needed - self.trial.wins
        return max(min(math.ceil(to_win), math.floor(left - to_win) + 1, left), 0)

    @property
    def retries_failed_matches(self) -> bool:
        """True while a student's grade depends on this trial."""
        return self.trial.attempts.filter(
            result__status=Result.Status.PENDING, result__override=None
        ).exists()

    def afterwards(self) -> bool:
        if self.is_over:
            grade_due_results(self.milestone)
        return False


def _record_submissions(result: Result, cutoff: datetime) -> bool:
    """Records as attempts the versions submitted by a cutoff. Returns False if a check has to end first."""
    wait_for_uploads(bots_owned_at(result.user_id, result.milestone.league_id, cutoff))
    found = submissions.submissions_at(result, cutoff)
    unchecked = submissions.checks_the_site_failed(result, cutoff)
    if found:
        unchecked = unchecked.filter(created_at__gt=min(each.receipt.received_at for each in found))
    if failed := list(unchecked):
        for check in failed:
            if check.ended_at and check.ended_at < timezone.now() - RETRY_PAUSE and life_cycle.revive(check):
                Version.objects.filter(pk=check.version_id).update(status=Version.Status.CHECKING, error="")
        return False
    if any(each.receipt.is_being_checked for each in found):
        return False
    _add_attempts(result, found, cutoff)
    result.examined_until = cutoff
    return True


def _add_attempts(result: Result, found: list[Submission], cutoff: datetime) -> None:
    # Sending a file again earns another try only on new deals.
    on_these_deals = Q(trial=None) | Q(trial__deals=result.milestone.current_deals)
    for receipt, counts_from in found:
        tried = result.attempts.filter(version=receipt.version, counts_from__lte=cutoff)
        if not tried.filter(on_these_deals | Q(received_at=receipt.received_at)).exists():
            result.attempts.create(**receipt._asdict(), counts_from=counts_from)


def keep_late_tries(results: Iterable[Result]) -> None:
    """Records the current late day's uploads as attempts.

    Call it before a deadline moves, after which only the latest upload would count.
    """
    now = timezone.now()
    for result in results:
        if result.is_pending and result.deadline < now <= result.cutoffs[-1]:
            found = [
                each for each in submissions.submissions_at(result, now) if not each.receipt.is_being_checked
            ]
            _add_attempts(result, found, now)


def _why_not_passed(result: Result, attempts: list[Attempt], standing: list[Attempt]) -> Result.Status:
    if len(standing) < len(attempts):
        return Result.Status.DISQUALIFIED
    if attempts:
        return Result.Status.FAILED
    was_rejected = submissions.rejected_versions(result, result.cutoffs[-1]).exists()
    return Result.Status.REJECTED if was_rejected else Result.Status.MISSING


def settle(result: Result, status: Result.Status, days_late: int = 0) -> None:
    """Sets a result's status and points without saving, and notifies the student.

    A change of settled points is logged.
    """
    milestone, before = result.milestone, result.earned
    note_grades_changed(milestone.league_id)
    result.status, result.days_late = status, days_late
    result.earned = milestone.points_when_late(days_late) if status == Result.Status.PASSED else 0
    if before is not None and before != result.earned:
        change = phrases.POINTS_CHANGED(
            name=milestone.name,
            before=written(before),
            after=written(result.earned),
        )
        log_act(milestone.league, None, change, about=result.user)
        tell(result, change)
    elif before is None and status == Result.Status.PASSED:
        tell(result, phrases.MILESTONE_PASSED(points=written(result.earned)))
    elif before is None:
        tell(result, phrases.MILESTONE_NOT_PASSED())


def tell(result: Result, text: Phrase) -> None:
    milestone = result.milestone
    path = milestone.get_absolute_url()
    notify(milestone.league, [result.user_id], text, title=milestone.name, path=path, zone=milestone.zone)


def _finish_if_done(milestone: Milestone) -> None:
    def is_done(milestone: Milestone) -> bool:
        has_closed = milestone.has_begun and milestone.cutoffs_from(milestone.due_at)[-1] <= timezone.now()
        return (
            has_closed and not milestone.results.filter(status=Result.Status.PENDING, override=None).exists()
        )

    if is_done(milestone):
        with transaction.atomic():
            # The league comes first, since `compare_soon` locks it.
            current = lock(milestone.pk) if lock_league_or_none(milestone.league_id) else None
            if current and is_done(current) and not (current.graded_at or _newcomers(current).exists()):
                Milestone.objects.filter(pk=milestone.pk).update(graded_at=timezone.now())
                compare_soon(current.league)
                note_grades_changed(current.league_id)  # those who never joined are missing now
