"""The league's lock. Locks are taken in one order: account, league, milestone or tournament, bot."""

from django.http import Http404

from arena.leagues.access import require_open
from arena.leagues.models import League


def lock_league(league_id: int) -> League:
    """Locks a league's row until the transaction ends, and reads it again."""
    league = League.objects.select_for_update(no_key=True).filter(pk=league_id, deleted_at=None).first()
    if league is None:
        raise Http404
    return league


def lock_open_league(league_id: int) -> League:
    """Locks a league in order to change it. Raises Refusal if it is archived."""
    league = lock_league(league_id)
    require_open(league)
    return league
