"""Numbering versions, and which of them plays. Callers are inside a transaction."""

from django.db.models import Max
from django.utils import timezone

from arena.bots.models import Bot, StoredProgram, Version
from arena.jobs.broker import wake_worker
from arena.leagues.services import note_change


def lock_bot(bot_id: int) -> Bot:
    """Comes before any change to its versions, so that all writers lock in one order."""
    return Bot.objects.select_for_update(no_key=True).get(pk=bot_id)


def add_version(bot: Bot, source: StoredProgram) -> Version:
    last = bot.versions.aggregate(last=Max("number", default=0))["last"]
    return bot.versions.create(number=last + 1, source=source)


def choose_version(version: Version) -> None:
    """It plays as soon as it is ready, with whatever rating it has earned before, and off the bench."""
    bot = lock_bot(version.bot_id)
    Version.objects.filter(pk=version.pk).update(chosen_at=timezone.now(), faulty_streak=0)
    update_active_version(bot)


def update_active_version(bot: Bot) -> None:
    """For a locked bot. Goes by the order of choosing, since checks may end in any order."""
    bot.active_version = bot.versions.filter(status=Version.Status.READY).order_by("chosen_at").last()
    bot.save(update_fields=["active_version"])
    note_change(bot.league_id)
    wake_worker()
