"""Tells a league's organisers of its blocked tournaments."""

from collections.abc import Iterator

from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.leagues.attention import Concern
from arena.leagues.models import League
from arena.tournaments.running.blockages import blockages, tournaments_that_may_be_blocked
from arena.translation.phrases import say


def concerns(league: League, user: User) -> Iterator[Concern]:
    if not league.is_organised_by(user):
        return
    for tournament in tournaments_that_may_be_blocked(timezone.now()).filter(league=league):
        if found := blockages(tournament):
            text = f"{tournament.name}: {say(found[0])}"
            yield Concern(text, tournament.get_absolute_url(), _("Open it"), is_urgent=True)
