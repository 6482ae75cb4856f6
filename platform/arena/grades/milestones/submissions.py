"""Which versions count for a student, out of the bots that they owned at the time."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.bots.deadlines import Receipt, receipts_in_time
from arena.bots.models import Bot, Check, Version
from arena.bots.ownership import bots_owned_at, retired_at
from arena.grades.milestones.locking import lock_for_change
from arena.grades.models import Milestone, Pin, Result
from arena.leagues.models import League
from arena.web.refusal import Refusal

MAX_TRIES_IN_A_LATE_DAY = 5
"""Without a limit, many uploads of one weak bot would pass by luck."""


class Submission(NamedTuple):
    receipt: Receipt
    counts_from: datetime
    """Later than its arrival if the student joined its team, or pinned it, later."""


def bots_at(result: Result, cutoff: datetime) -> dict[int, datetime | None]:
    """Finds the bots that count for a student at a cutoff, each with when they joined its team."""
    owned = bots_owned_at(result.user_id, result.milestone.league_id, cutoff)
    references = Bot.objects.filter(pk__in=owned, is_reference=True).values_list("pk", flat=True)
    left_out = retired_at(owned, cutoff) | set(references)
    return {bot: joined_at for bot, joined_at in owned.items() if bot not in left_out}


def pins_at(result: Result, bot_ids: Iterable[int], cutoff: datetime) -> list[Pin]:
    """Lists these bots' pins that were in force at the cutoff.

    The first is the one that applies to the student: their own latest, or else their teammates' latest.
    """
    pins = result.milestone.pins.filter(bot__in=bot_ids, at__lte=cutoff).order_by("-pk")
    latest: dict[int, Pin] = {}
    for each in pins:
        latest.setdefault(each.bot_id, each)
    standing = [each for each in latest.values() if each.version_id]
    return sorted(standing, key=lambda each: each.by_id != result.user_id)


def submissions_at(result: Result, cutoff: datetime) -> list[Submission]:
    """Lists the versions to try for a cutoff, in order, until one passes.

    At the deadline that is the latest upload, or the pinned one instead. A pin doesn't hold against what
    arrives after the deadline that it was made for. A late day also tries its own earlier uploads.
    """
    bots = bots_at(result, cutoff)
    found = [
        Submission(each, max(each.received_at, bots[each.version.bot_id] or each.received_at))
        for each in receipts_in_time(bots, cutoff)
    ]
    chosen = found[:1]
    if cutoff > result.deadline:
        day = result.days_late_at(cutoff)
        of_the_day = [each for each in found if result.days_late_at(each.receipt.received_at) == day]
        chosen = of_the_day[:MAX_TRIES_IN_A_LATE_DAY] or chosen
    pin = next(iter(pins_at(result, bots, cutoff)), None)
    pinned = next((each for each in found if pin and each.receipt.version.pk == pin.version_id), None)
    if pin is None or pinned is None:
        return chosen
    if cutoff <= result.deadline:
        chosen = [each for each in chosen if each.receipt.received_at > pin.until]
    if pinned in chosen:
        return chosen
    pinned = pinned._replace(counts_from=max(pinned.counts_from, pin.at))
    return [pinned, *chosen] if cutoff <= pin.until else [*chosen, pinned]


def version_in(result: Result, cutoff: datetime) -> Receipt | None:
    """Finds the version that is played first for a cutoff."""
    return next((each.receipt for each in submissions_at(result, cutoff)), None)


def rejected_versions(result: Result, cutoff: datetime) -> QuerySet[Version]:
    owned = bots_owned_at(result.user_id, result.milestone.league_id, cutoff)
    return Version.objects.filter(bot__in=owned, status=Version.Status.REJECTED, created_at__lte=cutoff)


def checks_the_site_failed(result: Result, cutoff: datetime) -> QuerySet[Check]:
    """Finds the checks of timely uploads that were rejected only because the site failed to run them."""
    later = Check.objects.filter(version=OuterRef("version"), pk__gt=OuterRef("pk"))
    failed = Check.objects.filter(version__in=rejected_versions(result, cutoff), status=Check.Status.FAILED)
    return failed.exclude(Exists(later))


def result_for(milestone: Milestone, user_id: int) -> Result:
    """Finds or makes a student's row. The caller holds the milestone's lock."""
    result, is_new = milestone.results.get_or_create(user_id=user_id, defaults={"wake_at": milestone.due_at})
    if is_new:
        Milestone.objects.filter(pk=milestone.pk).update(graded_at=None)
    return result


def has_running_extension(league: League, bot: Bot | None, user: User) -> bool:
    extended = Result.objects.filter(milestone__league=league, user=user, extended_to__gt=timezone.now())
    return extended.filter(extended_to__gt=F("milestone__due_at")).exists()


@transaction.atomic
def pin(user: User, milestone: Milestone, version_id: int | None) -> None:
    """Pins a version to count instead of the latest, for its whole team. None removes the pin."""
    lock_user(user)
    milestone = lock_for_change(milestone)
    result, now = result_for(milestone, user.pk), timezone.now()
    if (until := result.next_cutoff) is None:
        raise Refusal(_("The deadline has passed, so the version that counts can't change."))
    bots = bots_at(result, now)
    if version_id is None:
        pins = pins_at(result, bots, now)
        for each in [each for each in pins if each.by_id == user.pk] or pins[:1]:
            milestone.pins.create(bot_id=each.bot_id, version=None, until=until, by=user)
        return
    version = Version.objects.filter(pk=version_id, bot__in=bots, status=Version.Status.READY).first()
    if version is None:
        raise Refusal(_("Choose a version of yours that has passed its check."), "version")
    milestone.pins.create(bot_id=version.bot_id, version=version, until=until, by=user)
