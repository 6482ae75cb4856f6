"""Grades milestones as they fall due. Every step starts from the database, so a restart loses nothing."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from arena.bots.deadlines import wait_for_uploads
from arena.bots.models import Version
from arena.courses.milestones import submissions, trials
from arena.courses.milestones.locking import lock
from arena.courses.models import Attempt, Milestone, Result
from arena.courses.models.milestones import DAY
from arena.courses.similarity.report import compare_soon
from arena.jobs import life_cycle
from arena.leagues.members import players
from arena.leagues.notices import notify
from arena.leagues.staff_log import log_act
from arena.translation.phrases import Phrase, phrase

_AT_A_TIME = 100
_MOMENT = timedelta(microseconds=1)


def advance_milestones() -> None:
    is_near = Q(due_at__lte=timezone.now() + DAY) | Q(opponent_version__isnull=False)
    for milestone in Milestone.objects.filter(is_near, graded_at=None, league__archived_at=None):
        _add_results_and_begin(milestone)
        milestone.refresh_from_db()
        _remind(milestone)
        grade_due_results(milestone)
        _finish_if_done(milestone)
    trials.mend_trials()


def _add_results_and_begin(milestone: Milestone) -> None:
    newcomers = players(milestone.league).exclude(user__in=milestone.results.values("user"))
    if not (newcomers.exists() or (not milestone.has_begun and milestone.due_at <= timezone.now())):
        return
    with transaction.atomic():
        milestone = lock(milestone.pk)
        Result.objects.bulk_create(
            submissions.blank_result(milestone, user) for user in newcomers.values_list("user", flat=True)
        )
        if not milestone.has_begun and milestone.due_at <= timezone.now():
            milestone.opponent_version_id = milestone.opponent.active_version_id
            milestone.clock = {"move_ms": milestone.league.move_ms, "bank_ms": milestone.league.bank_ms}
            milestone.save(update_fields=["opponent_version", "clock"])


def _remind(milestone: Milestone) -> None:
    """Tells those whose deadline is within a day, and who have nothing in, once for each deadline."""
    now, due = timezone.now(), F("milestone__due_at")
    near = milestone.results.annotate(until=Greatest(due, Coalesce("extended_to", due)))
    near = near.filter(status=Result.Status.PENDING, until__range=(now, now + DAY))
    for result in near.filter(Q(reminded_of=None) | ~Q(reminded_of=F("until")))[:_AT_A_TIME]:
        has_nothing_in = submissions.version_in(result, result.deadline) is None
        with transaction.atomic():
            unchanged = Result.objects.filter(pk=result.pk, reminded_of=result.reminded_of)
            if unchanged.update(reminded_of=result.deadline) and has_nothing_in:
                tell(
                    result,
                    phrase("It is due %(time)s, and you have no working bot in.", time=result.deadline),
                )


def grade_due_results(milestone: Milestone) -> None:
    due = milestone.results.filter(wake_at__lte=timezone.now(), milestone__opponent_version__isnull=False)
    for result_id in due.order_by("wake_at", "pk").values_list("pk", flat=True)[:_AT_A_TIME]:
        with transaction.atomic():
            if result := lock(milestone.pk).results.filter(pk=result_id).first():
                result.wake_at = _grade(result) if result.is_pending else None
                result.save()


def _grade(result: Result) -> datetime | None:
    """Takes a pending result as far as it can go now. Returns when to look again, if time is what it needs.

    A later upload is played only if no earlier one has passed, so uploading again never costs points.
    """
    milestone = result.milestone
    while True:
        attempts = [
            each
            for each in result.attempts.select_related("trial", "version__bot").order_by("counts_from")
            if each.counts_from <= result.cutoffs[-1]
        ]
        standing = [each for each in attempts if not each.version.bot.disqualified]
        for attempt in standing:
            if attempt.trial is None:
                attempt.trial = trials.graded_trial(milestone, attempt.version)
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
        if not _examine(result, unexamined[0]):
            return timezone.now()


def _examine(result: Result, cutoff: datetime) -> bool:
    """Notes the version that was in at a cutoff. False if a check has to end first."""
    wait_for_uploads(submissions.bots_of(result).values_list("pk", flat=True))
    receipt = submissions.version_in(result, cutoff)
    unchecked = submissions.checks_the_site_failed(result, cutoff)
    if failed := list(unchecked.filter(created_at__gt=receipt.received_at) if receipt else unchecked):
        for check in failed:
            if (
                check.ended_at
                and check.ended_at < timezone.now() - trials.RETRY_PAUSE
                and life_cycle.revive(check)
            ):
                Version.objects.filter(pk=check.version_id).update(status=Version.Status.CHECKING, error="")
        return False
    if receipt and receipt.is_being_checked:
        return False
    if receipt:
        # Sending a file again earns another try only on new deals.
        on_these_deals = Q(trial=None) | Q(trial__deals=result.milestone.current_deals)
        tried = result.attempts.filter(
            on_these_deals | Q(received_at=receipt.received_at), version=receipt.version
        )
        if not tried.exists():
            earliest = result.examined_until + _MOMENT if result.examined_until else receipt.received_at
            result.attempts.create(**receipt._asdict(), counts_from=max(receipt.received_at, earliest))
    result.examined_until = cutoff
    return True


def _why_not_passed(result: Result, attempts: list[Attempt], standing: list[Attempt]) -> Result.Status:
    if len(standing) < len(attempts):
        return Result.Status.DISQUALIFIED
    if attempts:
        return Result.Status.FAILED
    was_rejected = submissions.rejected_versions(result, result.cutoffs[-1]).exists()
    return Result.Status.REJECTED if was_rejected else Result.Status.MISSING


def settle(result: Result, status: Result.Status, days_late: int = 0) -> None:
    """Sets a result's points, without saving it. A change to settled ones is logged and told."""
    milestone, before = result.milestone, result.earned
    result.status, result.days_late = status, days_late
    result.earned = milestone.points_when_late(days_late) if status == Result.Status.PASSED else 0
    if before is not None and before != result.earned:
        change = phrase(
            "The points for %(name)s went from %(before)s to %(after)s.",
            name=milestone.name,
            before=format(before, "g"),
            after=format(result.earned, "g"),
        )
        log_act(milestone.league, None, change, about=result.user)
        tell(result, change)
    elif before is None and status == Result.Status.PASSED:
        tell(result, phrase("Passed. Points: %(points)s.", points=format(result.earned, "g")))
    elif before is None:
        tell(result, phrase("Not passed. Its page says why."))


def tell(result: Result, text: Phrase) -> None:
    milestone = result.milestone
    path = milestone.get_absolute_url()
    notify(milestone.league, [result.user_id], text, title=milestone.name, path=path, zone=milestone.zone)


def _finish_if_done(milestone: Milestone) -> None:
    def is_done(milestone: Milestone) -> bool:
        has_closed = milestone.has_begun and milestone.due_at + milestone.late_days * DAY <= timezone.now()
        return (
            has_closed and not milestone.results.filter(status=Result.Status.PENDING, override=None).exists()
        )

    if is_done(milestone):
        with transaction.atomic():
            if is_done(current := lock(milestone.pk)) and not current.graded_at:
                Milestone.objects.filter(pk=milestone.pk).update(graded_at=timezone.now())
                compare_soon(current.league)
