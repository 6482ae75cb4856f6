"""The record of what a league's staff did."""

from arena.accounts.models import User
from arena.leagues.models import League, StaffAct
from arena.translation.phrases import Phrase


def log_act(
    league: League, by: User | None, text: Phrase, *, about: User | None = None, reason: str = ""
) -> None:
    """Adds a line. Name a person by `about` and not in the text, so that deleting the account erases it."""
    StaffAct.objects.create(league=league, by=by, text=text, about=about, reason=reason)
