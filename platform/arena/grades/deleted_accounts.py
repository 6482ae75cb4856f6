"""What a course keeps when a student deletes their account."""

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from arena.accounts.models import User
from arena.bots.models import Version
from arena.grades import phrases
from arena.grades.milestones.adjusting import reopen
from arena.grades.models import Award, Grade, Milestone, MilestoneTrial, Result
from arena.leagues.locking import lock_rows
from arena.leagues.log import log_act
from arena.leagues.models import League
from arena.leagues.notices import notify, organiser_ids
from arena.roster.linking import revoke_links
from arena.roster.logged_names import logged_name
from arena.roster.models import Student


def lock_milestones_of(user: User) -> None:
    """Keeps the workers off the results and practices that the account's deletion changes."""
    graded = Result.objects.filter(user=user).values("milestone")
    practised = MilestoneTrial.objects.filter(practised_by=user).values("milestone")
    lock_rows(Milestone.objects.filter(Q(pk__in=graded) | Q(pk__in=practised)))


def keep_grades_of(user: User) -> None:
    """Keeps a deleted account's grades on its class list rows, and notifies the organisers."""
    rows = Student.objects.filter(user=user)
    revoke_links(rows)
    for student in rows.select_related("league"):
        league = student.league
        line = phrases.STUDENT_DELETED_ACCOUNT(name=logged_name(student.pk, student.label))
        log_act(league, None, line, about=user)
        path = reverse("gradebook", args=[league.slug])
        notify(league, set(organiser_ids(league)) - {user.pk}, line, title=league.name, path=path)
    unlisted = Result.objects.filter(user=user).exclude(milestone__league__in=rows.values("league"))
    for league in League.objects.filter(pk__in=unlisted.values("milestone__league")):
        line = phrases.UNLISTED_PLAYER_DELETED_ACCOUNT()
        log_act(league, None, line, about=user)
    unlisted.update(override_reason="")


def take_over_grades(league: League, deleted: User, user: User) -> None:
    """Moves a student's grades from their deleted account to their new one."""
    for milestone in league.milestones.select_for_update(no_key=True).order_by("pk"):
        old, new = (milestone.results.filter(user=each).first() for each in (deleted, user))
        if old and new:
            _merge(old, new)
            reopen(milestone, milestone.results.filter(pk=old.pk), with_more_time=False)
        milestone.results.filter(user=deleted).update(user=user)
    for award in Award.objects.filter(column__league=league, user=deleted):
        own = Award.objects.filter(column=award.column_id, user=user)
        if not own.filter(points__gt=award.points).exists():
            own.delete()
            Award.objects.filter(pk=award.pk).update(user=user)


def _merge(old: Result, new: Result) -> None:
    """Merges the new result into the old: its attempts, and the better extension and override."""
    new.attempts.update(result=old)
    for name in ("extended_to", "own_extension", "earned"):
        given = [getattr(each, name) for each in (old, new) if getattr(each, name) is not None]
        setattr(old, name, max(given, default=None))
    if new.override is not None and new.override > (old.points or 0):
        old.override, old.override_reason = new.override, new.override_reason
    old.save()
    new.delete()


def is_needed_for_grades(version: Version) -> bool:
    trials = MilestoneTrial.objects.filter(Q(version=version) | Q(opponent=version), ended_at=None)
    return (
        Grade.objects.filter(version=version, run__settled_at=None).exists()
        or trials.exclude(deals=None).exists()
        or Milestone.objects.filter(opponent=version.bot_id).exists()  # an extension can reopen it
        or _may_yet_be_graded(version)
    )


def _may_yet_be_graded(version: Version) -> bool:
    """Says whether an owner of this version still waits for a grade on a milestone past its deadline."""
    bot = version.bot
    waiting = Result.objects.filter(
        Q(user=bot.owner_id) | Q(user__in=bot.history.values("user")),
        milestone__league=bot.league_id,
        milestone__due_at__lte=timezone.now(),
        status=Result.Status.PENDING,
    )
    return waiting.exists()
