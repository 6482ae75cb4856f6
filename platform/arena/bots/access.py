"""Who may see and change a bot."""

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.models import Bot, BotQuerySet
from arena.leagues.access import visible_leagues


def visible_bots(user: User | None) -> BotQuerySet:
    return Bot.objects.filter(league__in=visible_leagues(user)).select_related(
        "league", "owner", "active_version"
    )


def visible_bot(user: User | None, bot_id: int | str) -> Bot:
    return get_object_or_404(visible_bots(user), pk=bot_id)


def own_bot(user: User | None, bot_id: int | str) -> Bot:
    bot = visible_bot(user, bot_id)
    require_owner(user, bot)
    return bot


def require_owner(user: User | None, bot: Bot) -> None:
    if not bot.is_owned_by(user):
        raise PermissionDenied(_("Only its owners can change this bot."))


def can_see_private_details(user: User | None, bot: Bot) -> bool:
    """Says whether the user may read the bot's errors, logs and faults."""
    return bot.is_owned_by(user) or bot.league.is_staffed_by(user)


def can_see_settings(user: User | None, bot: Bot) -> bool:
    """Says whether the user may open a bot's settings: its owners may, and organisers unless it is a house
    bot.
    """
    return bot.is_owned_by(user) or (bot.owner_id is not None and bot.league.is_organised_by(user))


def can_see_source(user: User | None, bot: Bot) -> bool:
    return bot.source_is_public or can_see_private_details(user, bot)


def require_source(user: User | None, bot: Bot) -> None:
    if not can_see_source(user, bot):
        raise PermissionDenied(_("Only its owners and the league's organisers can see this bot's source."))
