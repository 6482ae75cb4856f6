"""Which of a league's bots have the same source, or nearly."""

import functools
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from arena.bots.fingerprints import fingerprint, store_fingerprint, unpack
from arena.bots.models import Fingerprint, Version
from arena.bots.store import load_program
from arena.leagues.models import League
from arena.storage.reading import DamagedFile
from bots_sandbox.uploads import read_path
from tablic.starters import STARTERS

ALIKE = 0.7
_FEWEST_RUNS = 30
"""With less code of its own than this, a bot is like any other by chance."""


class Likeness(NamedTuple):
    first: Version
    second: Version
    identical: bool
    overlap: float
    """The share of the smaller bot's own code that is also in the other. The starters' code is left out."""


class Report(NamedTuple):
    pairs: list[Likeness]
    starters: list[Version]
    """Those that are a starter with little or nothing added."""
    damaged: list[Version]
    """Those that could not be compared, as their stored source is missing or damaged."""


def compare_bots(league: League) -> Report:
    """Compares the active versions of different owners, house bots included."""
    active = Version.objects.filter(active_in__league=league).select_related("bot__owner", "source")
    stored = Fingerprint.objects.filter(program__in=active.values("source")).in_bulk()
    versions, damaged = [], []
    for version in active.order_by("bot"):
        try:
            if version.source_id not in stored:  # a house bot's, or one from an earlier release
                stored[version.source_id] = store_fingerprint(version.source, load_program(version.source))
            versions.append(version)
        except DamagedFile:
            damaged.append(version)
    whole = {digest: unpack(bytes(each.hashes)) for digest, each in stored.items()}
    own = {digest: hashes - _starter_hashes() for digest, hashes in whole.items()}
    starters = [
        version
        for version in versions
        if version.bot.owner_id
        and len(own[version.source_id]) < min(_FEWEST_RUNS, len(whole[version.source_id]) / 2)
    ]
    plain = {version.source_id for version in starters}
    pairs = _alike([version for version in versions if version.source_id not in plain], own)
    return Report(
        sorted(pairs, key=lambda pair: (pair.identical, pair.overlap), reverse=True), starters, damaged
    )


def _alike(versions: list[Version], own: dict[str, set[int]]) -> Iterator[Likeness]:
    # With a bit for each run that occurs in two programs, comparing a pair is one AND.
    uses = Counter(run for hashes in own.values() for run in hashes)
    bit = {run: index for index, run in enumerate(run for run, count in uses.items() if count > 1)}
    bits = {digest: sum(1 << bit[run] for run in hashes if run in bit) for digest, hashes in own.items()}
    for first, second in combinations(versions, 2):
        if first.bot.owner_id == second.bot.owner_id:
            continue
        one, other = first.source_id, second.source_id
        shared, smaller = (bits[one] & bits[other]).bit_count(), min(len(own[one]), len(own[other]))
        if one == other:
            yield Likeness(first, second, True, 1)
        elif shared >= _FEWEST_RUNS and shared / smaller >= ALIKE:
            yield Likeness(first, second, False, shared / smaller)


@functools.cache
def _starter_hashes() -> frozenset[int]:
    return frozenset().union(*(fingerprint(read_path(path)) for path in STARTERS.values()))
