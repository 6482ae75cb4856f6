"""A tournament's log, and the notices that its people get."""

from collections import defaultdict
from collections.abc import Iterable

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.leagues.models import Notice
from arena.leagues.notices import notify, organiser_ids
from arena.tournaments.models import Entry, Event, Tournament
from arena.tournaments.services.locking import note_change
from arena.translation.phrases import Phrase


def log(
    tournament: Tournament,
    text: Phrase,
    by: User | None = None,
    round_number: int = 0,
    bot: Bot | None = None,
) -> None:
    Event.objects.create(tournament=tournament, text=text, by=by, round=round_number, bot=bot)
    note_change(tournament, logged=True)


def notify_owners(
    tournament: Tournament, texts: Iterable[tuple[Entry, Phrase]], *, lasting: bool = False
) -> None:
    """Gives each entry's owners its text. A lasting notice stays unread when the tournament ends."""
    teammates = defaultdict(set)
    teams = Bot.teammates.through.objects.filter(bot__entries__tournament=tournament)
    for bot, user in teams.values_list("bot", "user"):
        teammates[bot].add(user)
    about = _subject(tournament)
    Notice.objects.bulk_create(
        Notice(league_id=tournament.league_id, user_id=user, text=text, lasting=lasting, **about)
        for entry, text in texts
        if entry.bot.owner_id
        for user in {entry.bot.owner_id} | teammates[entry.bot_id]
    )


def notify_organisers(tournament: Tournament, text: Phrase) -> None:
    notify(tournament.league, organiser_ids(tournament.league), text, **_subject(tournament))


def _subject(tournament: Tournament) -> dict[str, str]:
    return {"title": tournament.name, "path": tournament.get_absolute_url(), "zone": tournament.zone}
