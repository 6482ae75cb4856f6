"""Invites an assistant by a link that works once, also into a league that is closed to its class list."""

from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.leagues import phrases
from arena.leagues.locking import lock_open_league
from arena.leagues.log import log_act
from arena.leagues.models import League, Membership, new_invitation


@transaction.atomic
def invite_assistant(by: User, league: League) -> None:
    """Makes a new assistant's link, which replaces any unused one."""
    lock_open_league(league.pk)
    League.objects.filter(pk=league.pk).update(assistant_invitation=new_invitation())
    log_act(league, by, phrases.ASSISTANT_LINK_MADE())


def invited_to_assist(secret: str) -> League:
    leagues = League.objects.filter(assistant_invitation=secret, deleted_at=None)
    if not (secret and secret.isprintable() and (league := leagues.first())):
        raise Http404(_("This invitation is not valid. Ask an organiser for a new link."))
    return league


@transaction.atomic
def become_assistant(secret: str, user: User) -> None:
    """Makes the user an assistant, and invalidates the link. Does nothing if they are already staff."""
    lock_user(user)
    league = lock_open_league(invited_to_assist(secret).pk)
    invited_to_assist(secret)  # again: somebody may have used it meanwhile
    if not league.is_staffed_by(user):
        Membership.objects.update_or_create(league=league, user=user, defaults={"is_assistant": True})
        League.objects.filter(pk=league.pk).update(assistant_invitation="")
        log_act(league, None, phrases.ASSISTANT_JOINED(), about=user)
