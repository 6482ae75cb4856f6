"""What needs a league's staff now. Manage opens on this list, and each app declares its own concerns."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.leagues.members import members, players
from arena.leagues.models import League
from arena.web.hooks import Hook


class Concern(NamedTuple):
    text: str
    path: str
    """The page on which it is dealt with."""
    button: str
    is_urgent: bool = False
    """Something is stuck or has failed."""


NEEDS_ATTENTION: Hook[Callable[[League, User], Iterable[Concern]]] = Hook()
"""Each callback takes an open league and a staff member, and yields the concerns that they can act on."""


def concerns(league: League, user: User) -> list[Concern]:
    """Lists what needs this staff member's attention, the urgent items first."""
    if league.archived_at:
        return []
    found = [concern for concerns_of in NEEDS_ATTENTION for concern in concerns_of(league, user)]
    return sorted(found, key=lambda concern: not concern.is_urgent)


def concerns_about_members(league: League, user: User) -> Iterator[Concern]:
    path = reverse("league-members", args=[league.slug])
    if league.is_organised_by(user) and not league.roster_only and not players(league).exists():
        yield Concern(
            _("No players yet. Send the invitation link to your players."), path, _("Invite players")
        )
    if count := members(league).exclude(user__mail_failure="").count():
        text = _("Members whom the site's mail does not reach: %(count)s.") % {"count": count}
        yield Concern(text, f"{path}?unreached", _("See who"))
