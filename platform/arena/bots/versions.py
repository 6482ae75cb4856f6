"""Numbering versions, and which of them plays. Callers are inside a transaction."""

from datetime import timedelta

from django.db.models import Max, Q
from django.utils import timezone

from arena.accounts.models import User
from arena.bots.models import BENCHING_STREAK, Bot, StoredProgram, Version
from arena.jobs.broker import dispatch_soon
from arena.leagues.models import League
from arena.leagues.services import note_change


def lock_bot(bot_id: int) -> Bot:
    """Locks a bot. Call it before changing its versions, so that all writers lock in one order."""
    return Bot.objects.select_for_update(no_key=True).get(pk=bot_id)


def add_version(bot: Bot, source: StoredProgram) -> Version:
    last = bot.versions.aggregate(last=Max("number", default=0))["last"]
    return bot.versions.create(number=last + 1, source=source)


def choose_version(version: Version) -> None:
    """Makes this the version that plays once it is ready, and clears its fault streak.

    It keeps its rating.
    """
    bot = lock_bot(version.bot_id)
    last = bot.versions.aggregate(last=Max("chosen_at"))["last"]
    chosen_at = max(timezone.now(), last + timedelta(microseconds=1))  # even if the clock was set back
    row = Version.objects.filter(pk=version.pk)
    if row.filter(faulty_streak__gte=BENCHING_STREAK).exists():
        note_change(bot.league_id)
    row.update(chosen_at=chosen_at, faulty_streak=0)
    update_active_version(bot)


def update_active_version(bot: Bot) -> None:
    """Activates the ready version that was chosen last, since checks may end in any order.

    A benched one gives way to any that is not. The caller holds the bot's lock.
    """
    before, by_choice = (bot.active_version_id, bot.retired), bot.versions.order_by("chosen_at")
    ready = by_choice.filter(status=Version.Status.READY)
    bot.active_version = ready.filter(faulty_streak__lt=BENCHING_STREAK).last() or ready.last()
    if bot.returning and (latest := by_choice.last()) and latest.status != Version.Status.CHECKING:
        bot.returning = False
        if latest.status == Version.Status.READY and _may_return(bot):
            bot.retired = False
    bot.save(update_fields=["active_version", "retired", "returning"])
    if before[0] and bot.active_version_id and before[0] < bot.active_version_id:
        _note_predecessor(bot.active_version_id, Version.objects.get(pk=before[0]))
    if (bot.active_version_id, bot.retired) != before:
        note_change(bot.league_id)
    dispatch_soon()


def _note_predecessor(version_id: int, replaced: Version) -> None:
    """Records whose place a version takes, the first time. A benched one is passed over."""
    predecessor = replaced.predecessor_id if replaced.benched else replaced.pk
    Version.objects.filter(pk=version_id, predecessor=None).update(predecessor=predecessor)


def has_room(league: League, owner: User | None) -> bool:
    return league.bots.filter(owner=owner, retired=False).count() < league.most_bots


def _may_return(bot: Bot) -> bool:
    """Says whether a retired bot may return: its owner has room, and one of its team is still a member."""
    members = bot.league.memberships.filter(Q(user=bot.owner) | Q(user__in=bot.teammates.all()))
    return has_room(bot.league, bot.owner) and members.exists()
