"""Which version of a bot counts for a deadline, and the proof of when it arrived."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from django.db import transaction

from arena.bots import phrases
from arena.bots.models import Bot, Upload, Version
from arena.leagues.locking import lock_rows
from arena.translation.phrases import Phrase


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
        return phrases.RECEIPT(
            bot=self.version.bot.name,
            number=self.version.number,
            time=self.received_at,
            hash=self.sha256,
        )


def versions_in_time(deadlines: Mapping[int, datetime], pins: Mapping[int, int | None]) -> dict[int, Receipt]:
    """Finds each bot's version: the pinned one, or else the latest in time that is not rejected.

    All three mappings go by the bot's id. A file that is sent again makes its version the latest.
    """
    in_time: defaultdict[int, dict[int | None, Receipt]] = defaultdict(dict)
    latest = {}
    for receipt in _arrivals(deadlines):
        bot = receipt.version.bot
        # A house bot changes with the site's releases, and has no deadline to keep.
        if receipt.received_at <= deadlines[bot.pk] or bot.owner_id is None:
            latest[bot.pk] = in_time[bot.pk][receipt.version.pk] = receipt
    return {bot: in_time[bot].get(pins.get(bot), receipt) for bot, receipt in latest.items()}


def receipts_in_time(bot_ids: Iterable[int], deadline: datetime) -> list[Receipt]:
    """Lists these bots' versions that arrived by the deadline and are not rejected, the latest first."""
    last = {each.version.pk: each for each in _arrivals(bot_ids) if each.received_at <= deadline}
    return sorted(last.values(), key=lambda each: each.received_at, reverse=True)


def _arrivals(bot_ids: Iterable[int]) -> list[Receipt]:
    """Lists each arrival of each version that is not rejected. A version's last one comes last."""
    versions = Version.objects.filter(bot__in=bot_ids).exclude(status=Version.Status.REJECTED)
    known = {version.pk: version for version in versions.select_related("bot").defer("error").order_by("pk")}
    arrivals = [(pk, version.created_at, "") for pk, version in known.items()]
    uploads = Upload.objects.filter(version__in=versions).order_by("pk")  # the clock may have been set back
    arrivals += uploads.values_list("version", "received_at", "sha256")
    return [Receipt(known[pk], received_at, sha256) for pk, received_at, sha256 in arrivals if pk in known]


@transaction.atomic
def wait_for_uploads(bot_ids: Iterable[int]) -> None:
    """Waits for uploads under way by taking each bot's lock, so that none that was in time is missed."""
    lock_rows(Bot.objects.filter(pk__in=bot_ids))
