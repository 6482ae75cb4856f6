"""What a student handed in, to be read beside their mark: the source, its documents, and the team."""

import contextlib
import functools
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Max
from django.utils import timezone

from arena.bots.models import Version
from arena.bots.ownership import bots_by_author, owner_ids_at
from arena.grades.milestones.selectors import results_of
from arena.grades.models import Milestone
from arena.leagues.models import League
from arena.roster.selectors import CourseStudent
from arena.storage.reading import DamagedFile, open_stored

_MAX_DOCUMENTS = 10


class HandedIn(NamedTuple):
    version: Version
    is_graded: bool

    @property
    def documents(self) -> Sequence[str]:
        with contextlib.suppress(DamagedFile, zipfile.BadZipFile):  # the source's own page says so
            return documents_in(self.version.source.path)
        return ()


class Work(NamedTuple):
    versions: list[HandedIn]
    """The graded one, and the latest upload if that is another."""
    team: list[int]
    """The accounts that owned the first version's bot: when it counted, or else today."""


@functools.lru_cache(1024)  # a stored program never changes
def documents_in(stored_path: str) -> tuple[str, ...]:
    """Lists the paths of a stored program's PDF files, the outermost first."""
    with open_stored(stored_path) as file, zipfile.ZipFile(file) as archive:
        found = [path for path in archive.namelist() if path.lower().endswith(".pdf")]
    return tuple(sorted(found, key=lambda path: (path.count("/"), path))[:_MAX_DOCUMENTS])


def work_of(league: League, people: Sequence[CourseStudent], milestone: Milestone | None) -> dict[int, Work]:
    """Finds the work of each of these students who has uploaded any, by their account's id."""
    graded, latest = _graded(people, milestone) if milestone else {}, _latest_uploads(league, people)
    now = timezone.now()
    counted = {user: (version, now) for user, version in latest.items()} | graded
    bots_by_time = defaultdict(set)
    for version, when in counted.values():
        bots_by_time[when].add(version.bot_id)
    teams = {when: owner_ids_at(bots, when) for when, bots in bots_by_time.items()}
    found = {}
    for user, (version, when) in counted.items():
        later = [HandedIn(latest[user], False)] if latest.get(user, version) != version else []
        found[user] = Work([HandedIn(version, user in graded), *later], teams[when][version.bot_id])
    return found


def _graded(people: Sequence[CourseStudent], milestone: Milestone) -> dict[int, tuple[Version, datetime]]:
    """Finds the version that passed, or else the last one tried, with the cutoff that it counted for."""
    found = {}
    for (_milestone, user), result in results_of([milestone], people, with_attempts=True).items():
        if user and result.pk and (attempts := list(result.attempts.all())):
            attempt = next((each for each in attempts if each.trial and each.trial.passed), attempts[-1])
            cutoff = next(
                (each for each in result.cutoffs if each >= attempt.counts_from), attempt.counts_from
            )
            found[user] = attempt.version, cutoff
    return found


def _latest_uploads(league: League, people: Sequence[CourseStudent]) -> dict[int, Version]:
    bots = league.bots.filter(owner__isnull=False).annotate(last=Max("versions__pk")).exclude(last=None)
    last = dict(bots.values_list("pk", "last"))
    owned, accounts = bots_by_author(list(last)), {each.user_id for each in people}
    newest = {user: max(last[bot] for bot in own) for user, own in owned.items() if user in accounts}
    versions = Version.objects.select_related("bot", "source").in_bulk(newest.values())
    return {user: versions[pk] for user, pk in newest.items()}
