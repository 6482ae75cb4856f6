"""Finds the pairs of versions whose own code is the same, or nearly."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q, QuerySet
from django.utils import timezone

from arena.bots.models import BotEvent, Version
from arena.bots.ownership import owner_ids_at
from arena.leagues.models import League, Membership
from arena.similarity.copies import COPIED_SHARE, MIN_RUNS, given_in
from arena.similarity.fingerprinting.fingerprints import Hashes, Summary, is_among, summary_of, union, without
from arena.storage.reading import DamagedFile


class SimilarPair(NamedTuple):
    first: Version
    second: Version
    identical: bool
    overlap: float
    """The share of one bot's own code that is also in the other, whichever way is larger."""


class Sources(NamedTuple):
    versions: list[Version]
    code: dict[str, Summary]
    """By digest, without the code that everyone was given."""
    owners: dict[int, set[int]]
    """By version: who owned its bot when it was uploaded."""
    starters: list[Version]
    """Those that are given code with little or nothing added. They are not among `versions`."""
    damaged: list[Version]


def read_sources(league: League, covered: QuerySet[Version]) -> Sources:
    """Reads the fingerprints of these versions, except for the staff's own uploads."""
    versions = list(covered.select_related("bot", "source__fingerprint").defer("error").order_by("bot", "pk"))
    today = owner_ids_at({version.bot_id for version in versions}, timezone.now())
    found, read = Sources([], {}, _owners_at_upload(versions, today), [], []), {}
    for version in _without_staff_uploads(versions, found.owners, today):
        try:
            read[version] = summary_of(version.source)
        except DamagedFile:
            found.damaged.append(version)
    given = given_in(league)  # only now, since making a fingerprint may add to a base file's hashes
    for version, whole in read.items():
        own, library = without(whole.own, given), without(whole.library, given)
        found.code[version.source_id] = Summary(own, library)
        is_plain = version.bot.owner_id and len(own) + len(library) < min(MIN_RUNS, len(whole.own) / 2)
        (found.starters if is_plain else found.versions).append(version)
    return found


def _owners_at_upload(versions: Sequence[Version], today: dict[int, list[int]]) -> dict[int, set[int]]:
    changed = set(BotEvent.objects.filter(bot__in=today).values_list("bot", flat=True))
    return {
        each.pk: set(
            (owner_ids_at([each.bot_id], each.created_at) if each.bot_id in changed else today)[each.bot_id]
        )
        for each in versions
    }


def _without_staff_uploads(
    versions: Sequence[Version], at_upload: dict[int, set[int]], today: dict[int, list[int]]
) -> Iterator[Version]:
    """Drops the staff's uploads, often students' bots being debugged.

    Reference bots stay, as do bots that a student has joined.
    """
    members = Membership.objects.filter(league__in={version.bot.league_id for version in versions})
    staff = set(members.filter(Q(is_organiser=True) | Q(is_assistant=True)).values_list("league", "user"))
    for version in versions:
        bot, then = version.bot, at_upload[version.pk]
        has_a_student = any((bot.league_id, each) not in staff for each in set(today[bot.pk]) - then)
        if not version.by_staff or bot.owner_id is None or bot.is_reference or has_a_student:
            yield version


def similar_pairs(sources: Sources) -> Iterator[SimilarPair]:
    """Yields the similar pairs of versions, except those whose owners at upload overlap."""
    versions, owners = sources.versions, sources.owners
    shares = _shares_found([sources.code[version.source_id] for version in versions])
    overlaps, digests = np.maximum(shares, shares.T), np.array([each.source_id for each in versions])
    for at, second in enumerate(versions):
        identical = digests[:at] == digests[at]
        for other in np.flatnonzero(identical | (overlaps[at, :at] >= COPIED_SHARE)):
            first, is_same = versions[other], bool(identical[other])
            is_one_owners = first.bot_id == second.bot_id or not owners[first.pk].isdisjoint(
                owners[second.pk]
            )
            if not is_one_owners and (first.bot.owner_id or second.bot.owner_id):
                yield SimilarPair(first, second, is_same, 1.0 if is_same else float(overlaps[at, other]))


def _shares_found(programs: Sequence[Summary]) -> "np.ndarray[tuple[int, int], np.dtype[np.float32]]":
    """Returns a matrix of the share of each program's own code found in each other.

    Under MIN_RUNS it is 0.
    """
    shares = np.zeros((len(programs), len(programs)), np.float32)
    known = union(each.own for each in programs)
    if len(known):
        own = _incidence((each.own for each in programs), known)
        anywhere = _incidence((each.whole for each in programs), known).T.tocsr()
        for at, program in enumerate(programs):
            shared = (own[[at]] @ anywhere).toarray()[0]
            shares[at] = np.where(shared >= MIN_RUNS, shared / max(len(program.own), 1), 0)
    return shares


def _incidence(programs: Iterable[Hashes], known: Hashes) -> Any:
    """Makes a sparse matrix with a row for each program, and a 1 for each known hash that it has."""
    from scipy.sparse import csr_array  # only a worker needs it, and it is slow to load

    rows = [np.searchsorted(known, each[is_among(each, known)]).astype(np.int32) for each in programs]
    columns, starts = np.concatenate(rows), np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return csr_array((np.ones(len(columns), np.int32), columns, starts), (len(rows), len(known)))
