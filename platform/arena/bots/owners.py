"""Who owns which bot in a league today. A closing run and the sources' index both start from here."""

from typing import NamedTuple

from django.db import models
from django.db.models import Exists, OuterRef
from django.utils.translation import pgettext_lazy

from arena.accounts.models import User
from arena.bots.models import Bot, Version
from arena.leagues.members import players
from arena.leagues.models import League


class WhyNotPlaying(models.TextChoices):
    """Why a member has no bot in play. Where several are true of a member, the first is given."""

    DISQUALIFIED = "disqualified", pgettext_lazy("a grade", "disqualified")
    CHECKING = "checking", pgettext_lazy("a grade", "being checked")
    REJECTED = "rejected", pgettext_lazy("a grade", "rejected")
    RETIRED = "retired", pgettext_lazy("a grade", "retired")
    NO_BOT = "no bot", pgettext_lazy("a grade", "no bot")


class MembersBot(NamedTuple):
    member: User
    bot: Bot | None = None
    bot_name: str = ""
    version: Version | None = None
    note: str = ""
    """A `WhyNotPlaying`, or empty if the bot plays."""


def owners_and_bots(league: League) -> list[MembersBot]:
    """Gives a row for each owner of each bot, the first owner first, and for each other member."""
    being_checked = Version.objects.filter(bot=OuterRef("pk"), status=Version.Status.CHECKING)
    bots = league.bots.exclude(owner=None).annotate(is_being_checked=Exists(being_checked))
    rows = [
        MembersBot(
            member=person,
            bot=bot,
            bot_name=bot.name,
            version=bot.active_version,
            note=_why_not_playing(bot, is_being_checked=bot.is_being_checked),  # type: ignore[attr-defined]
        )
        for bot in bots.select_related("owner", "active_version").prefetch_related("teammates")
        for person in filter(None, (bot.owner, *bot.teammates.all()))
    ]
    owners = {row.member.pk for row in rows}
    others = [each.user for each in players(league) if each.user_id not in owners]
    return rows + [MembersBot(member=person, note=WhyNotPlaying.NO_BOT) for person in others]


def _why_not_playing(bot: Bot, *, is_being_checked: bool) -> str:
    if bot.disqualified:
        return WhyNotPlaying.DISQUALIFIED
    if bot.active_version_id is None:
        return WhyNotPlaying.CHECKING if is_being_checked else WhyNotPlaying.REJECTED
    return WhyNotPlaying.RETIRED if bot.retired else ""
