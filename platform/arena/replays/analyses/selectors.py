"""Who may read an analysis, which games it covers, and what it shows."""

from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.access import can_see_private_details, visible_bot
from arena.bots.models import Bot, Version
from arena.matches.models import Match, Participant
from arena.replays.models import Analysis
from tablic.breakdown import Account


class Opponent(NamedTuple):
    bot: Bot
    account: Account


def analysed_version(user: User | None, bot_id: int, number: int) -> Version:
    bot = visible_bot(user, bot_id)
    if not can_see_private_details(user, bot):
        raise PermissionDenied(_("A bot's weak points are shown to its owners and the league's organisers."))
    return get_object_or_404(bot.versions, number=number)


def latest_analysis(version: Version) -> Analysis | None:
    return Analysis.objects.filter(version=version).order_by("pk").last()


def places_played(version: Version) -> QuerySet[Participant]:
    """Lists a version's seats in matches, newest first, except in hidden ones and those with known cards."""
    return (
        Participant.objects.filter(bot=version.bot_id, version=version, match__status=Match.Status.FINISHED)
        .filter(match__hidden=False, match__known_cards=False)
        .exclude(match__kind__in=Match.GRADED)
        .exclude(match__record_path="")
        .select_related("match")
        .order_by("-match_id")
    )


def opponents_in(analysis: Analysis) -> list[Opponent]:
    """Lists the opponents, with the hardest first."""
    bots = Bot.objects.filter(pk__in=list(analysis.accounts)).select_related("owner")
    found = [Opponent(bot, Account.from_json(analysis.accounts[str(bot.pk)])) for bot in bots]
    return sorted(found, key=lambda each: (each.account.total.lead, each.bot.pk))
