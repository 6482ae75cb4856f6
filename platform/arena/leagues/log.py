"""The record of what was done in a league."""

from django.db.models import QuerySet

from arena.accounts.models import User
from arena.leagues.models import League, LogLine
from arena.translation.phrases import Phrase


def log_act(
    league: League,
    by: User | None,
    text: Phrase,
    *,
    about: User | None = None,
    reason: str = "",
    page: str = "",
    round_number: int = 0,
    link: str = "",
) -> None:
    """Adds a line to the staff log, or with `page` to that page's public log.

    Name a person by `about` and not in the text, so that deleting the account erases the name. For a
    student of the class list, there is `roster.logged_names`.
    """
    fields = {"about": about, "reason": reason, "page": page, "round": round_number, "link": link}
    LogLine.objects.create(league=league, by=by, text=text, **fields)


def log_of(league: League, page: str = "") -> QuerySet[LogLine]:
    """Lists the lines of the staff's log, or those of a page, the newest first."""
    return league.log_lines.filter(page=page).select_related("by", "about")
