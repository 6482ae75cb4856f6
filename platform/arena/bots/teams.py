"""Several people owning one bot. Nobody is put in a team: they join by its link."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.access import visible_bots
from arena.bots.models import Bot
from arena.bots.standing import require_changeable
from arena.leagues.invitations import join
from arena.leagues.models import new_invitation
from arena.web.refusal import TooMany

MOST_TEAMMATES = 9


def team_invited_to(user: User, secret: str) -> Bot:
    """The link is no way into a private league: its holder must be a member already."""
    bots = visible_bots(user).filter(owner__isnull=False)
    bot = bots.filter(team_invitation=secret).first() if secret.isprintable() else None
    if bot is None:
        raise Http404(_("This team invitation is not valid, or you have yet to join its league."))
    return bot


@transaction.atomic
def join_team(bot: Bot, user: User) -> None:
    require_changeable(bot.league, bot)
    if bot.teammates.count() >= MOST_TEAMMATES:
        raise TooMany(_("A team has at most %(most)s people.") % {"most": MOST_TEAMMATES + 1})
    if user.pk != bot.owner_id:
        bot.teammates.add(user)
    join(bot.league, user)


@transaction.atomic
def remove_teammate(bot: Bot, teammate_id: int, by: User) -> None:
    """The link changes too, or they could come straight back."""
    if by.pk not in (bot.owner_id, teammate_id):
        raise PermissionDenied(_("Only the bot's first owner can remove someone else."))
    require_changeable(bot.league, None)
    if not bot.teammates.filter(pk=teammate_id).exists():
        raise Http404(_("That person is not in the team."))
    bot.teammates.remove(teammate_id)
    Bot.objects.filter(pk=bot.pk).update(team_invitation=new_invitation())
