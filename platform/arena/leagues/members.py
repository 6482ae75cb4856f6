"""Who is in a league, and in which role."""

from collections.abc import Callable

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.leagues import phrases
from arena.leagues.access import require_organiser
from arena.leagues.locking import lock_open_league
from arena.leagues.log import log_act
from arena.leagues.models import League, Membership, Role
from arena.web.hooks import Hook
from arena.web.refusal import Refusal

PLAYER_RETURNED: Hook[Callable[[League, User], None]] = Hook()
"""Each callback runs, under the league's lock, when a staff member or an excluded student becomes a player.
"""
ROLE_SET_BY_ANOTHER: Hook[Callable[[League, User, Role, Role | None], None]] = Hook()
"""Each callback takes the league, a member, their old role, and the new one or None if they were removed.

It runs under the league's lock.
"""

_LOG_LINES = {
    Role.PLAYER: phrases.MADE_PLAYER(),
    Role.ASSISTANT: phrases.MADE_ASSISTANT(),
    Role.ORGANISER: phrases.MADE_ORGANISER(),
    Role.OWNER: phrases.MADE_OWNER(),
}


def members(league: League) -> QuerySet[Membership]:
    return league.memberships.select_related("user")


def players(league: League) -> QuerySet[Membership]:
    """Gives the members who are not staff. In a course they are the students."""
    found = members(league).filter(is_organiser=False, is_assistant=False)
    return found.filter(user__is_organiser=False) if league.is_default else found


def staff_ids(league: League) -> set[int]:
    return set(members(league).exclude(pk__in=players(league).values("pk")).values_list("user", flat=True))


@transaction.atomic
def set_role(by: User, membership: Membership, role: Role) -> None:
    """Changes a member's role. Only the owner can name a new owner, and then stays an organiser."""
    league = _lock_league(membership)
    by.forget_roles()
    require_organiser(by, league)  # again: they may have lost the role meanwhile
    if role == membership.role:
        return
    _release_ownership(by, membership)
    if role == Role.OWNER:
        if not league.memberships.filter(user=by, is_owner=True).update(is_owner=False):
            raise PermissionDenied(_("Only this league's owner can do that."))
    elif role != Role.ORGANISER:
        _require_another_organiser(league, membership)
    _tell_of_change(by, membership, role)
    membership.is_owner, membership.is_assistant = role == Role.OWNER, role == Role.ASSISTANT
    membership.is_organiser = role in (Role.ORGANISER, Role.OWNER)
    membership.save(update_fields=["is_owner", "is_organiser", "is_assistant"])
    log_act(league, by, _LOG_LINES[role], about=membership.user)
    if role == Role.PLAYER:
        for welcome in PLAYER_RETURNED:
            welcome(league, membership.user)


@transaction.atomic
def end_membership(by: User, membership: Membership) -> None:
    """Deletes only the membership row. `managing.removal` also deals with the member's bots."""
    league = _lock_league(membership)
    _release_ownership(by, membership)
    _require_another_organiser(league, membership)
    log_act(league, by, phrases.MEMBER_REMOVED(), about=membership.user)
    _tell_of_change(by, membership, None)
    membership.delete()


def _tell_of_change(by: User, membership: Membership, role: Role | None) -> None:
    for follow_up in ROLE_SET_BY_ANOTHER if by != membership.user else ():
        follow_up(membership.league, membership.user, membership.role, role)


def pass_on_leagues_of(user: User) -> None:
    """Gives each league that a departing account owns to the organiser who has been in it longest."""
    for owned in user.memberships.filter(is_owner=True):
        _pass_on(owned)


def _pass_on(owned: Membership) -> None:
    Membership.objects.filter(pk=owned.pk).update(is_owner=False)
    if heir := owned.league.memberships.filter(is_organiser=True).exclude(pk=owned.pk).first():
        Membership.objects.filter(pk=heir.pk).update(is_owner=True)
        log_act(owned.league, None, _LOG_LINES[Role.OWNER], about=heir.user)


def _lock_league(membership: Membership) -> League:
    league = lock_open_league(membership.league_id)
    try:
        membership.refresh_from_db()
    except Membership.DoesNotExist:
        raise Http404(_("They are no longer a member.")) from None
    return league


def _release_ownership(by: User, membership: Membership) -> None:
    """Passes the league to another organiser if this member owns it. Only the owner may cause that."""
    if membership.is_owner:
        if by != membership.user:
            raise PermissionDenied(_("Nobody else can remove a league's owner, or change their role."))
        _pass_on(membership)


def _require_another_organiser(league: League, membership: Membership) -> None:
    others = league.memberships.filter(is_organiser=True).exclude(pk=membership.pk)
    if membership.is_organiser and not league.is_default and not others.exists():
        raise Refusal(_("A league needs an organiser. Make someone else one first."))
