"""Recognises an upload that copies a house bot or one of its league's reference bots."""

import contextlib
import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from arena.bots.fingerprints import hashes_of, lowest, shared_hashes, source_files, unpack
from arena.bots.given_code import given_hashes
from arena.bots.models import Version
from arena.leagues.models import League
from arena.storage.reading import DamagedFile
from tablic.house import HOUSE_BOTS, house_program

COPIED_SHARE = 0.7
FEWEST_RUNS = 30
"""With less code of its own than this, a bot is like any other by chance."""


class Original(NamedTuple):
    name: str
    hashes: frozenset[int]
    own: frozenset[int]
    """Those of its hashes that are not in the code that everyone is given."""

    def is_copied_in(self, hashes: set[int]) -> bool:
        if len(self.own) >= FEWEST_RUNS:
            return len(self.own & hashes) >= COPIED_SHARE * len(self.own)
        return bool(self.own) and self.hashes == hashes


def given_in(league: League) -> frozenset[int]:
    """Hashes the code that the site or the league's staff gave to everyone."""
    base_files = league.base_files.values_list("hashes", flat=True)
    return given_hashes().union(*(unpack(bytes(hashes)) for hashes in base_files))


def originals(league: League) -> list[Original]:
    given = given_in(league)
    return [
        Original(name, hashes, hashes - given) for name, hashes in (*_house_bots(), *_reference_bots(league))
    ]


def copied_bot(hashes: set[int], candidates: Iterable[Original]) -> str:
    """Names the bot that these hashes copy. Empty if there is none."""
    return next((each.name for each in candidates if each.is_copied_in(hashes)), "")


def mark_copies(league: League) -> None:
    """Marks the league's versions afresh, after a change of its reference bots or base files."""
    candidates, versions = (
        originals(league),
        Version.objects.filter(bot__league=league, bot__owner__isnull=False),
    )
    versions.filter(bot__is_reference=True).update(copy_of="")
    rows = versions.filter(bot__is_reference=False, source__fingerprint__isnull=False)
    found = rows.values_list("pk", "copy_of", "source__fingerprint__hashes").iterator()
    changes = [
        (pk, now)
        for pk, was, hashes in found
        if (now := copied_bot(unpack(bytes(hashes)), candidates)) != was
    ]
    for pk, name in changes:
        versions.filter(pk=pk).update(copy_of=name)


@functools.cache
def _house_bots() -> list[tuple[str, frozenset[int]]]:
    found = []
    for name in HOUSE_BOTS:
        texts = source_files(house_program(name, thrifty=True)).values()
        found.append((name, frozenset(lowest(shared_hashes([("python", text) for text in texts])))))
    return found


def _reference_bots(league: League) -> Iterator[tuple[str, frozenset[int]]]:
    ready = Version.objects.filter(bot__league=league, bot__is_reference=True, status=Version.Status.READY)
    for version in ready.select_related("bot", "source__fingerprint"):
        with contextlib.suppress(DamagedFile):
            yield version.bot.name, frozenset(hashes_of(version.source))
