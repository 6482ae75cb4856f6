"""Which version counts for a student, out of all the bots that they own."""

from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.deadlines import Receipt, versions_in_time
from arena.bots.models import Bot, Check, Version
from arena.courses.milestones.locking import lock_for_change
from arena.courses.models import Milestone, Result
from arena.leagues.members import players
from arena.web.refusal import Refusal


def bots_of(result: Result) -> QuerySet[Bot]:
    """Gives the student's own bots and their teams', without retired ones."""
    teams = Bot.teammates.through.objects.filter(user=result.user_id).values("bot")
    own = Q(owner=result.user_id) | Q(pk__in=teams)
    return Bot.objects.filter(own, league=result.milestone.league_id, retired=False, is_reference=False)


def version_in(result: Result, cutoff: datetime) -> Receipt | None:
    """Finds the pinned version, or else the latest that is not rejected. A pin ends with the deadline."""
    pinned = result.pinned if cutoff <= result.deadline else None
    deadlines = dict.fromkeys(bots_of(result).values_list("pk", flat=True), cutoff)
    found = versions_in_time(deadlines, {pinned.bot_id: pinned.pk} if pinned else {}).values()
    return max(found, key=lambda each: (each.version == pinned, each.received_at), default=None)


def rejected_versions(result: Result, cutoff: datetime) -> QuerySet[Version]:
    return Version.objects.filter(
        bot__in=bots_of(result), status=Version.Status.REJECTED, created_at__lte=cutoff
    )


def checks_the_site_failed(result: Result, cutoff: datetime) -> QuerySet[Check]:
    """Finds the uploads in time that stand rejected through no fault of their own."""
    later = Check.objects.filter(version=OuterRef("version"), pk__gt=OuterRef("pk"))
    failed = Check.objects.filter(version__in=rejected_versions(result, cutoff), status=Check.Status.FAILED)
    return failed.exclude(Exists(later))


def result_for(milestone: Milestone, user_id: int) -> Result:
    """Finds or makes a student's row. The caller holds the milestone's lock."""
    result = milestone.results.filter(user=user_id).first()
    if result is None:
        result = blank_result(milestone, user_id)
        result.save()
        Milestone.objects.filter(pk=milestone.pk).update(graded_at=None)
    return result


def blank_result(milestone: Milestone, user_id: int) -> Result:
    """Makes an unsaved row. Someone who joins after the deadline can't claim a team's earlier upload."""
    now = timezone.now()
    has_missed_it = milestone.has_begun and milestone.due_at < now
    return Result(
        milestone=milestone,
        user_id=user_id,
        wake_at=milestone.due_at,
        examined_until=now if has_missed_it else None,
    )


@transaction.atomic
def pin(user: User, milestone: Milestone, version_id: int | None) -> None:
    """Makes a version count instead of the latest, for its whole team. None goes back to the latest."""
    milestone = lock_for_change(milestone)
    result, now = result_for(milestone, user.pk), timezone.now()
    if result.deadline <= now:
        raise Refusal(_("The deadline has passed, so the version that counts can't change."))
    ready = Version.objects.filter(bot__in=bots_of(result), status=Version.Status.READY)
    version = ready.filter(pk=version_id).first() if version_id else None
    if version_id and version is None:
        raise Refusal(_("Choose a version of yours that has passed its check."), "version")
    concerned = version or result.pinned
    team = {user.pk}
    if concerned and concerned.bot.is_owned_by(user):
        team |= set(concerned.bot.teammates.values_list("pk", flat=True)) | {
            concerned.bot.owner_id or user.pk
        }
    for member in players(milestone.league).filter(user__in=team):
        theirs = result_for(milestone, member.user_id)
        if theirs.deadline > now:
            milestone.results.filter(pk=theirs.pk).update(pinned=version)
