"""Joining a league, and signing up where that needs an invitation."""

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.http import Http404, HttpRequest
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.leagues.models import League, Membership, new_invitation

SESSION_KEY = "invitation"


def invited_to(secret: str) -> League:
    league = League.objects.filter(invitation=secret).first() if secret.isprintable() else None
    if league is None:
        raise Http404(_("This invitation is not valid. Ask an organiser for a new link."))
    return league


def join(league: League, user: User) -> None:
    Membership.objects.get_or_create(league=league, user=user)


def renew_invitation(league: League) -> None:
    """The old link stops working."""
    league.invitation = new_invitation()
    league.save(update_fields=["invitation"])


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return (
            settings.SIGN_UP == "open"
            or League.objects.filter(invitation=request.session.get(SESSION_KEY)).exists()
        )
