"""Removes a member from a league. Each app deals with what the member has in it."""

from collections.abc import Callable, Iterable

from django.db import transaction
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.jobs.broker import tick_soon
from arena.leagues.members import end_membership
from arena.leagues.models import League, Membership
from arena.leagues.services import note_change
from arena.web.hooks import Hook

AFTER_REMOVING: Hook[Callable[[User, League, User], None]] = Hook()
"""Each callback takes the organiser, the league and the member.

The highest app runs first, to keep the lock order.
"""
REMOVAL_EFFECTS: Hook[Callable[[League, User], Iterable[str]]] = Hook()
"""Says in sentences what removing a member would do."""


@transaction.atomic
def remove_member(organiser: User, membership: Membership) -> None:
    """Removes a member, and lets each app deal with their bots and entries. No upload is deleted."""
    league, user = membership.league, membership.user
    end_membership(organiser, membership)
    for follow_up in reversed(list(AFTER_REMOVING)):
        follow_up(organiser, league, user)
    note_change(league.pk)
    tick_soon()


def effects_of_removing(membership: Membership) -> list[str]:
    """Says in sentences what `remove_member` would do."""
    league = membership.league
    effects = [effect for effects_on in REMOVAL_EFFECTS for effect in effects_on(league, membership.user)]
    if league.is_public:
        return [*effects, _("Nothing is deleted, and they can come back by uploading.")]
    return [
        *effects,
        _("They can no longer see the league. Nothing is deleted."),
        _("They can come back by the invitation link until you make a new one."),
    ]
