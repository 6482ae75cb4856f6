"""Lets the ladder of an archived league rest."""

from arena.accounts.models import User
from arena.leagues.models import League
from arena.matches.models import Match


def drop_queued_matches(by: User | None, league: League) -> None:
    league.matches.filter(kind=Match.Kind.LADDER, status=Match.Status.QUEUED).delete()
