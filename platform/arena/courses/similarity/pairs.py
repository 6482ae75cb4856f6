"""Finds the pairs of versions whose own code is the same, or nearly."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from arena.bots.copies import COPIED_SHARE, FEWEST_RUNS, given_in
from arena.bots.fingerprints import hashes_of
from arena.bots.models import Bot, Version
from arena.leagues.models import League
from arena.storage.reading import DamagedFile


class Likeness(NamedTuple):
    first: Version
    second: Version
    identical: bool
    overlap: float
    """The share of the smaller bot's own code that is also in the other."""


class Sources(NamedTuple):
    versions: list[Version]
    own_code: dict[str, set[int]]
    """By digest: a source's hashes, without those of the code that everyone was given."""
    starters: list[Version]
    """Those that are given code with little or nothing added. They are not among `versions`."""
    damaged: list[Version]


def read_sources(league: League, versions: QuerySet[Version]) -> Sources:
    given, found = given_in(league), Sources([], {}, [], [])
    for version in versions.select_related("bot", "source__fingerprint").defer("error").order_by("bot", "pk"):
        try:
            whole = hashes_of(version.source)
        except DamagedFile:
            found.damaged.append(version)
            continue
        own = found.own_code[version.source_id] = whole - given
        is_plain = version.bot.owner_id and len(own) < min(FEWEST_RUNS, len(whole) / 2)
        (found.starters if is_plain else found.versions).append(version)
    return found


def active_pairs(league: League) -> list[Likeness]:
    """Compares the league's active versions at once, and lists the closest pairs first."""
    pairs = alike_pairs(read_sources(league, Version.objects.filter(active_in__league=league)))
    return sorted(pairs, key=lambda pair: (pair.identical, pair.overlap), reverse=True)


def alike_pairs(sources: Sources) -> Iterator[Likeness]:
    """Yields the pairs that have no owner in common."""
    versions, owners = sources.versions, _owners(sources.versions)
    hashes = [sources.own_code[version.source_id] for version in versions]
    sizes, digests = np.array([len(each) for each in hashes]), np.array([each.source_id for each in versions])
    for at, shared in enumerate(_shared_with_earlier(hashes)):
        overlaps = shared / np.maximum(np.minimum(sizes[:at], sizes[at]), 1)
        identical = digests[:at] == digests[at]
        for other in np.flatnonzero(identical | ((shared >= FEWEST_RUNS) & (overlaps >= COPIED_SHARE))):
            first, second, is_same = versions[other], versions[at], bool(identical[other])
            if owners[first.bot_id].isdisjoint(owners[second.bot_id]):
                yield Likeness(first, second, is_same, 1.0 if is_same else float(overlaps[other]))


def _shared_with_earlier(
    programs: Sequence[set[int]],
) -> Iterator["np.ndarray[tuple[int], np.dtype[np.intp]]"]:
    """Counts, for each program, the hashes that it has in common with each one before it."""
    holders: defaultdict[int, list[int]] = defaultdict(list)
    for at, hashes in enumerate(programs):
        earlier: list[int] = []
        for run in hashes:
            earlier += holders[run]
            holders[run].append(at)
        yield np.bincount(np.array(earlier, dtype=np.intp), minlength=at)


def _owners(versions: Iterable[Version]) -> dict[int, set[int | None]]:
    owners = {version.bot_id: {version.bot.owner_id} for version in versions}
    for bot, user in Bot.teammates.through.objects.filter(bot__in=owners).values_list("bot", "user"):
        owners[bot].add(user)
    return owners
