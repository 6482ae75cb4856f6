"""Finds the stored files that the database names, but that can't be read."""

import gzip
import io
from collections.abc import Iterator

from django.db.models import Q

from arena.bots.models import StoredProgram, Version
from arena.bots.store import is_damaged
from arena.matches.models import Match, Participant
from arena.storage.reading import DamagedFile, open_stored


def damaged_files() -> Iterator[str]:
    """Reads every program, record and log, and yields a line for each that is missing or damaged."""
    versions = Version.objects.all()
    in_use = Q(pk__in=versions.values("source")) | Q(pk__in=versions.values("built"))
    for program in StoredProgram.objects.filter(in_use).order_by("pk"):
        if is_damaged(program):
            version = versions.filter(Q(source=program) | Q(built=program)).earliest("pk")
            yield f"{program.path}: the program of {version} (bot {version.bot_id})"
    records = Match.objects.exclude(record_path="").order_by("pk")
    for match_id, path in records.values_list("pk", "record_path"):
        if not _unpacks(path) and records.filter(pk=match_id).exists():  # it may just have been pruned
            yield f"{path}: the record of match {match_id}"
    logs = Participant.objects.exclude(log_path="").order_by("pk")
    for match_id, path in logs.values_list("match", "log_path"):
        if not _unpacks(path) and logs.filter(match=match_id, log_path=path).exists():
            yield f"{path}: a log of match {match_id}"


def _unpacks(path: str) -> bool:
    try:
        with open_stored(path) as file, gzip.open(file) as text:
            return text.seek(0, io.SEEK_END) > 0
    except DamagedFile:
        return False
