"""Joining a league, and signing up where that needs an invitation."""

from collections.abc import Callable

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.db import transaction
from django.http import Http404, HttpRequest
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.leagues import phrases
from arena.leagues.access import require_open
from arena.leagues.locking import lock_league
from arena.leagues.log import log_act
from arena.leagues.models import League, Membership, new_invitation
from arena.web.hooks import Hook
from arena.web.refusal import Refusal

SESSION_KEY = "invitation"
ENTRY_CONDITIONS: Hook[Callable[[League, User], None]] = Hook()
"""Each callback raises Refusal if the user may not join or upload yet."""


def invited_to(secret: str) -> League:
    league = League.objects.filter(invitation=secret).first() if secret.isprintable() else None
    if league is None:
        raise Http404(_("This invitation is not valid. Ask an organiser for a new link."))
    return league


@transaction.atomic
def join(league: League, user: User) -> None:
    lock_user(user)
    league = lock_league(league.pk)
    require_admitted(league, user)
    add_member(league, user)


def require_admitted(league: League, user: User) -> None:
    """Refuses a user who may not join or upload.

    It runs before every upload, so members must accept new terms too.
    """
    if not league.memberships.filter(user=user).exists():
        require_joinable(league, user)
    for require_met in ENTRY_CONDITIONS:
        require_met(league, user)


def require_joinable(league: League, user: User) -> None:
    require_open(league)
    if league.roster_only and not league.is_organised_by(user):
        raise Refusal(_("This league is only for those on its class list. Ask for your personal link."))


def add_member(league: League, user: User) -> None:
    Membership.objects.get_or_create(league=league, user=user)


@transaction.atomic
def renew_invitation(by: User, league: League) -> None:
    """Makes a new link. The old one stops working."""
    lock_league(league.pk)
    log_act(league, by, phrases.INVITATION_RENEWED())
    league.invitation = new_invitation()
    league.save(update_fields=["invitation"])


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return (
            settings.SIGN_UP == "open"
            or League.objects.filter(invitation=request.session.get(SESSION_KEY)).exists()
        )
