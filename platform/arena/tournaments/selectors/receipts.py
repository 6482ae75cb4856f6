"""Which version an entry plays with, and the proof of when it arrived."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import F, QuerySet

from arena.accounts.models import User
from arena.bots.access import can_see_private_details
from arena.bots.models import Upload, Version
from arena.tournaments.models import Entry, Tournament
from arena.translation.phrases import Phrase, phrase


class Receipt(NamedTuple):
    version: Version
    received_at: datetime
    sha256: str
    """Of the file as it was sent. Empty for a house bot."""

    @property
    def is_being_checked(self) -> bool:
        return self.version.status == Version.Status.CHECKING

    @property
    def words(self) -> Phrase:
        return phrase(
            "%(bot)s plays with version %(number)s, received %(time)s, SHA-256 %(hash)s.",
            bot=self.version.bot.name,
            number=self.version.number,
            time=self.received_at,
            hash=self.sha256,
        )


def receipts(entries: Sequence[Entry]) -> dict[int, Receipt]:
    """Finds each bot's version: the pinned one, or else the latest in time that is not rejected.

    A file that is sent again makes no new version, but makes its version the latest.
    """
    deadlines = {entry.bot_id: entry.deadline for entry in entries}
    versions = Version.objects.filter(bot__in=deadlines).exclude(status=Version.Status.REJECTED)
    known = {version.pk: version for version in versions.select_related("bot").defer("error").order_by("pk")}
    arrivals = [(pk, version.created_at, "") for pk, version in known.items()]
    uploads = Upload.objects.filter(version__in=versions).order_by("pk")  # the clock may have been set back
    arrivals += uploads.values_list("version", "received_at", "sha256")
    in_time: defaultdict[int, dict[int, Receipt]] = defaultdict(dict)
    latest = {}
    for pk, received_at, sha256 in arrivals:
        version = known.get(pk)
        # A house bot changes with the site's releases, and has no deadline to keep.
        if version and (received_at <= deadlines[version.bot_id] or version.bot.owner_id is None):
            latest[version.bot_id] = in_time[version.bot_id][pk] = Receipt(version, received_at, sha256)
    found = {}
    for entry in entries:
        own = in_time[entry.bot_id]
        house = entry.bot.active_version_id if entry.bot.owner_id is None else None
        if receipt := own.get(entry.version_id or entry.pinned_id or house or 0, latest.get(entry.bot_id)):
            found[entry.bot_id] = receipt
    return found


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
