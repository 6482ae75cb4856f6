"""Closes a league to all but its class list. A student who is excluded by mistake can be readmitted."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.models import Bot, BotEvent
from arena.bots.services import record_retirement
from arena.bots.versions import has_room
from arena.leagues.invitations import add_member
from arena.leagues.locking import lock_open_league
from arena.leagues.log import log_act
from arena.leagues.members import PLAYER_RETURNED, end_membership, players
from arena.leagues.models import League, Membership
from arena.roster import phrases
from arena.web.refusal import Refusal


def players_not_listed(league: League) -> QuerySet[Membership]:
    return players(league).exclude(user__in=league.roster.enrolled().exclude(user=None).values("user"))


@transaction.atomic
def close_to_others(by: User, league: League) -> None:
    """Makes the league private, and lets only personal links in.

    Players who are not listed stop being members, and bots with no other owner leave the ladder. Teams and
    entries stay, since such a player may be a listed student who has yet to use their link.
    """
    league = lock_open_league(league.pk)
    if league.is_default:
        raise Refusal(_("The site's own leagues stay open to everyone. Make a league for the course."))
    League.objects.filter(pk=league.pk).update(roster_only=True, is_public=False)
    log_act(league, by, phrases.CLOSED_TO_CLASS_LIST())
    for membership in players_not_listed(league):
        end_membership(by, membership)
    members = league.memberships.values("user")
    has_member = Exists(Bot.teammates.through.objects.filter(bot=OuterRef("pk"), user__in=members))
    ownerless = league.bots.filter(retired=False).exclude(Q(owner=None) | Q(owner__in=members) | has_member)
    for bot in list(ownerless.select_for_update(no_key=True)):
        record_retirement(bot, BotEvent.Kind.SUSPENDED)


@transaction.atomic
def open_to_others(by: User, league: League) -> None:
    if league.is_rehearsal:
        raise Refusal(_("A rehearsal stays closed to all but its made-up class."))
    if lock_open_league(league.pk).roster_only:
        League.objects.filter(pk=league.pk).update(roster_only=False)
        log_act(league, by, phrases.OPENED_TO_INVITED())


def readmit(league: League, user: User) -> None:
    """Makes a student a member, and restores the bots that closing the league suspended.

    The caller holds the league's lock.
    """
    add_member(league, user)
    own = league.bots.filter(Q(owner=user) | Q(pk__in=user.team_bots.values("pk")))
    if not own.exists():
        return
    for welcome in PLAYER_RETURNED:
        welcome(league, user)
    for bot in list(own.filter(retired=True).select_for_update(no_key=True)):
        last = bot.history.filter(user=None).last()
        if last and last.kind == BotEvent.Kind.SUSPENDED and has_room(league, bot.owner):
            record_retirement(bot, BotEvent.Kind.RETURNED)
