"""Several people owning one bot. Nobody is put in a team: they join by its link."""

from itertools import chain, count

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.bots.access import visible_bots
from arena.bots.models import MAX_NAME_LENGTH, Bot, BotEvent
from arena.bots.services import lock_with_league, require_changeable
from arena.leagues.invitations import join
from arena.leagues.models import new_invitation
from arena.web.refusal import Refusal, TooMany, Unavailable

MAX_TEAMMATES = 9


def team_invited_to(user: User, secret: str) -> Bot:
    """Finds the bot whose team invitation this is. In a private league, only members may use it."""
    bots = Bot.objects.filter(owner__isnull=False).select_related("league", "owner")
    bot = bots.filter(team_invitation=secret).first() if secret.isprintable() else None
    if bot is None:
        raise Unavailable(_("This team invitation is not valid. Ask the team for its current link."))
    if not visible_bots(user).filter(pk=bot.pk).exists():
        raise Unavailable(
            _(
                "This team is in a private league that you have not joined. "
                "Join it by the organiser's invitation link, and then open the team's link again."
            )
        )
    return bot


@transaction.atomic
def join_team(bot: Bot, user: User) -> None:
    """Adds someone to the team of a bot that `team_invited_to` has found."""
    lock_user(user)
    secret = bot.team_invitation
    lock_with_league(bot)
    team_invited_to(user, secret)  # the link may have changed meanwhile
    require_changeable(bot.league, bot)
    if bot.is_reference and not bot.league.is_staffed_by(user):
        raise Refusal(_("Only the league's staff can join the team of a reference bot."))
    if user.pk != bot.owner_id and not bot.teammates.filter(pk=user.pk).exists():
        if bot.teammates.count() >= MAX_TEAMMATES:
            raise TooMany(_("A team has at most %(most)s people.") % {"most": MAX_TEAMMATES + 1})
        bot.teammates.add(user)
        bot.history.create(kind=BotEvent.Kind.JOINED, user=user)
    join(bot.league, user)


def can_remove(bot: Bot, person_id: int, by: User) -> bool:
    """Says whether one member may remove another.

    Anyone may leave. The first owner may remove teammates, and they an owner who has left the league.
    """
    return by.pk in (bot.owner_id, person_id) or (person_id == bot.owner_id and _has_owner_left(bot))


def removable_people(bot: Bot, by: User | None) -> list[User]:
    """Lists the members of a team whom this person may take out of it."""
    if not (by and bot.owner and bot.is_owned_by(by) and (teammates := list(bot.teammates.all()))):
        return []
    return [person for person in (bot.owner, *teammates) if can_remove(bot, person.pk, by)]


def _has_owner_left(bot: Bot) -> bool:
    return not bot.league.memberships.filter(user=bot.owner_id).exists()


@transaction.atomic
def remove_teammate(bot: Bot, teammate_id: int, by: User) -> None:
    """Takes someone out of a team. The link changes too, or they could come straight back."""
    lock_with_league(bot)
    if not Bot.objects.filter(Q(owner=by) | Q(teammates=by), pk=bot.pk).exists():
        raise PermissionDenied(_("Only its owners can change this bot."))
    if not can_remove(bot, teammate_id, by):
        raise PermissionDenied(_("Only the bot's first owner can remove someone else."))
    if teammate_id == bot.owner_id:
        if not _has_owner_left(bot):
            require_changeable(bot.league, None)
        if not pass_to_teammate(bot):
            raise Refusal(_("The bot has no other owner. Retire it instead."))
        return
    require_changeable(bot.league, None)
    if not bot.teammates.filter(pk=teammate_id).exists():
        raise Http404(_("That person is not in the team."))
    _take_out(bot, teammate_id)


def _take_out(bot: Bot, teammate_id: int) -> None:
    bot.teammates.remove(teammate_id)
    bot.history.create(kind=BotEvent.Kind.LEFT, user_id=teammate_id)
    Bot.objects.filter(pk=bot.pk).update(team_invitation=new_invitation())


def leave_teams(user: User, bots: QuerySet[Bot]) -> list[Bot]:
    """Takes a person out of all their teams among these bots. Returns the bots that they own alone.

    The caller holds the lock of each league concerned.
    """
    theirs = bots.filter(Q(owner=user) | Q(pk__in=user.team_bots.values("pk")))
    alone = []
    for bot in list(theirs.select_for_update(no_key=True, of=["self"]).order_by("pk")):
        if bot.owner_id != user.pk:
            _take_out(bot, user.pk)
        elif not pass_to_teammate(bot):
            alone.append(bot)
    return alone


def next_owner(bot: Bot) -> User | None:
    """Returns the teammate who joined first, preferring one who has no bot of the same name."""
    joined = Bot.teammates.through.objects.filter(bot=bot).order_by("pk")
    namesakes = bot.league.bots.filter(name=bot.name, owner__isnull=False).values("owner")
    place = joined.exclude(user__in=namesakes).first() or joined.first()
    return place.user if place else None


def pass_to_teammate(bot: Bot) -> bool:
    """Makes a teammate the first owner, in place of the present one. False if the bot has no team."""
    if not (heir := next_owner(bot)):
        return False
    taken = set(bot.league.bots.filter(owner=heir).values_list("name", flat=True))
    names = chain([bot.name], (f"{bot.name[: MAX_NAME_LENGTH - 5]} {number}" for number in count(2)))
    bot.teammates.remove(heir)
    bot.history.create(kind=BotEvent.Kind.LEFT, user_id=bot.owner_id)
    bot.owner, bot.name = heir, next(name for name in names if name not in taken)
    bot.team_invitation = new_invitation()
    bot.save(update_fields=["owner", "name", "search_text", "team_invitation"])
    return True
