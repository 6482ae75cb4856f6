"""Tells a league's organisers of its failed matches."""

from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.leagues.attention import Concern
from arena.leagues.models import League
from arena.matches.models import Match


def concerns(league: League, user: User) -> Iterator[Concern]:
    if league.is_organised_by(user) and (count := league.matches.filter(status=Match.Status.FAILED).count()):
        text = _("Matches that the server failed to play: %(count)s.") % {"count": count}
        yield Concern(text, reverse("operations"), _("Try them again"), is_urgent=True)
