"""Who may still upload while a league is frozen: those to whom the staff have given more time."""

from collections.abc import Callable

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.leagues.models import League
from arena.web.hooks import Hook

ExtensionTest = Callable[[League, Bot | None, User], bool]
"""Says whether this person has an extension that is still running. The bot is None for a new one."""

EXTENSIONS: Hook[ExtensionTest] = Hook()


def has_extension(league: League, bot: Bot | None, user: User) -> bool:
    return any(test(league, bot, user) for test in EXTENSIONS)


def may_upload(league: League, user: User | None) -> bool:
    """Says whether the league takes uploads from this person now, for a new bot or for one of theirs."""
    if league.archived_at or not league.uploads_frozen:
        return not league.archived_at
    if user is None:
        return False
    return any(has_extension(league, bot, user) for bot in [None, *league.bots.owned_by(user)])
