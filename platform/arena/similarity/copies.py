"""Recognises an upload that copies a house bot or one of its league's reference bots."""

import contextlib
import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from arena.bots.models import Version
from arena.leagues.models import League
from arena.similarity.fingerprinting.fingerprints import (
    Hashes,
    Summary,
    is_among,
    source_files,
    store_fingerprint,
    summarise,
    summary_of,
    union,
    unpack,
    without,
)
from arena.similarity.fingerprinting.given_code import given_hashes
from arena.storage.reading import DamagedFile
from bots_sandbox import Program
from tablic.house import HOUSE_BOTS, HOUSE_VERSIONS, house_program
from tablic.messages import message
from tablic.referee import Rejected

COPIED_SHARE = 0.7
MIN_RUNS = 30
"""The fewest token runs that count as similar. Less code than this can match by chance."""


class Original(NamedTuple):
    name: str
    hashes: Hashes
    own: Hashes
    """Those of its hashes that are not in the code that everyone is given."""

    def is_copied_in(self, hashes: Hashes) -> bool:
        if len(self.own) >= MIN_RUNS:
            return bool(is_among(self.own, hashes).mean() >= COPIED_SHARE)
        return len(self.own) > 0 and np.array_equal(self.hashes, hashes)


def given_in(league: League) -> Hashes:
    """Hashes the code that the site or the league's staff gave to everyone."""
    base_files = league.base_files.values_list("hashes", flat=True)
    return union([given_hashes(), *map(unpack, base_files)])


def originals(league: League) -> list[Original]:
    bots = [*_house_bots(), *_earlier_house_bots(), *_reference_bots(league)]
    given = given_in(league)  # only now, since making a fingerprint may add to a base file's hashes
    return [Original(name, hashes, without(hashes, given)) for name, hashes in bots]


def copied_bot(hashes: Hashes, candidates: Iterable[Original]) -> str:
    """Names the bot that these hashes copy. Empty if there is none."""
    return next((each.name for each in candidates if each.is_copied_in(hashes)), "")


def refuse_a_copy(version: Version, program: Program) -> None:
    """Stores a version's fingerprint. Raises Rejected for a new copy, where the league refuses those."""
    fingerprint = store_fingerprint(version.source, program)
    is_new = version.status == Version.Status.CHECKING
    if is_new and version.bot.league.refuses_copies and not version.by_staff:
        version.copy_of = _original_of(version, fingerprint)
        if version.copy_of:
            raise Rejected(message("copied_bot", bot=version.copy_of))


def mark_if_copy(version: Version) -> None:
    Version.objects.filter(pk=version.pk).update(copy_of=_original_of(version, summary_of(version.source)))


def _original_of(version: Version, fingerprint: Summary) -> str:
    return "" if version.bot.is_reference else copied_bot(fingerprint.whole, originals(version.bot.league))


def mark_copies(league: League) -> None:
    """Marks the league's versions afresh, after a change of its reference bots or base files."""
    candidates, versions = (
        originals(league),
        Version.objects.filter(bot__league=league, bot__owner__isnull=False),
    )
    versions.filter(bot__is_reference=True).update(copy_of="")
    rows = versions.filter(bot__is_reference=False, source__fingerprint__isnull=False)
    found = rows.values_list(
        "pk", "copy_of", "source__fingerprint__hashes", "source__fingerprint__library_hashes"
    )
    changes = [
        (pk, now)
        for pk, was, *hashes in found.iterator(100)
        if (now := copied_bot(union(map(unpack, hashes)), candidates)) != was
    ]
    for pk, name in changes:
        versions.filter(pk=pk).update(copy_of=name)


@functools.cache
def _house_bots() -> list[tuple[str, Hashes]]:
    return [(name, summarise(source_files(house_program(name, thrifty=True))).own) for name in HOUSE_BOTS]


def _earlier_house_bots() -> Iterator[tuple[str, Hashes]]:
    """Yields the versions that this site ran before an upgrade, whose source is still public."""
    for name, current in HOUSE_VERSIONS.items():
        for number in range(1, current):
            stored = Version.objects.filter(bot__owner=None, bot__name=name, house_number=number)
            if version := stored.select_related("source__fingerprint").first():
                with contextlib.suppress(DamagedFile):
                    yield name, summary_of(version.source).own


def _reference_bots(league: League) -> Iterator[tuple[str, Hashes]]:
    ready = Version.objects.filter(bot__league=league, bot__is_reference=True, status=Version.Status.READY)
    for version in ready.select_related("bot", "source__fingerprint"):
        with contextlib.suppress(DamagedFile):
            yield version.bot.name, summary_of(version.source).own
