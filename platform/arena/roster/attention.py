"""What about a class list needs the staff now."""

from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.leagues.attention import Concern
from arena.leagues.members import players
from arena.leagues.models import League
from arena.roster.invitations import not_reached


def concerns(league: League, user: User) -> Iterator[Concern]:
    path = reverse("roster", args=[league.slug])
    if not (league.is_default or league.roster.exists() or players(league).exists()):
        yield Concern(_("For a course, begin by importing your class list."), path, _("Import"))
    if count := not_reached(league).count():
        text = _("Personal links that could not be mailed: %(count)s.") % {"count": count}
        yield Concern(text, f"{path}?absent=on", _("See who"), is_urgent=True)
    if count := league.roster.enrolled().filter(user=None).count():
        text = _("Students on the class list who have not joined: %(count)s.") % {"count": count}
        yield Concern(text, f"{path}?absent=on", _("See who"))
