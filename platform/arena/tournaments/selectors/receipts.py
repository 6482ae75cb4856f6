"""Which version an entry plays with, and the proof of when it arrived."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import F, QuerySet
from django.utils import timezone

from arena.accounts.models import User
from arena.bots.access import can_see_private_details
from arena.bots.deadlines import Receipt, versions_in_time
from arena.bots.models import Bot
from arena.leagues.models import League
from arena.tournaments.models import Entry, Tournament


def receipts(entries: Sequence[Entry]) -> dict[int, Receipt]:
    """Finds the version of each entry's bot, by the bot's id."""
    pins = {}
    for entry in entries:
        pins[entry.bot_id] = entry.version_id or entry.pinned_id
        if pins[entry.bot_id] is None and entry.bot.owner_id is None:
            pins[entry.bot_id] = entry.bot.version_id_for(entry.tournament.created_at)
    return versions_in_time({entry.bot_id: entry.deadline for entry in entries}, pins)


def has_extension(league: League, bot: Bot | None, user: User) -> bool:
    """Says whether a bot's own deadline in a coming tournament is still running."""
    extended = Entry.objects.filter(tournament__status=Tournament.Status.SCHEDULED)
    return bot is not None and extended.filter(bot=bot, extended_to__gt=timezone.now()).exists()


class Entrant(NamedTuple):
    """An entry as one person may see it."""

    entry: Entry
    receipt: Receipt | None
    shows_private_details: bool
    is_own: bool

    @property
    def pinned_version(self) -> int | None:
        return self.entry.pinned.number if self.entry.pinned and self.shows_private_details else None


def entrants(user: User | None, entries: Sequence[Entry]) -> list[Entrant]:
    disclosed = {entry.bot_id: entry for entry in entries if can_see_private_details(user, entry.bot)}
    found = receipts([entry for entry in disclosed.values() if entry.state != Entry.State.LEFT_OUT])
    return [
        Entrant(entry, found.get(entry.bot_id), entry.bot_id in disclosed, entry.bot.is_owned_by(user))
        for entry in entries
    ]


def listed_entries(tournament: Tournament) -> QuerySet[Entry]:
    rows = tournament.entries.select_related(
        "bot__owner", "bot__league", "owner_at_start", "pinned", "version"
    )
    return rows.order_by(F("seeding_rank").asc(nulls_last=True), "id")
