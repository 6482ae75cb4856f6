"""A match's record and logs in the file store."""

import gzip
import json
import secrets
from collections.abc import Sequence
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.http import Http404
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.jobs.discarding import discard_files
from arena.matches.logs import LogEntry, as_text, log_entries
from arena.matches.models import Match, Participant
from tablic.referee import Report

_PUBLIC_FAULTS = {
    "timeout": "ran out of time",
    "memory": "used too much memory",
    "output": "wrote too much",
    "illegal": "gave an answer that is not legal",
    "crash": "exited",
}


class RecordPruned(Http404):
    """The site's retention setting has removed it."""


def store_record(match: Match, record: dict[str, Any]) -> str:
    return _store(match, "record.json", json.dumps(record, separators=(",", ":")))


def store_log(match: Match, position: int, reports: Sequence[Report]) -> str:
    """What one bot printed, and its faults. No file, and an empty path, if there is nothing to tell."""
    entries = log_entries(position, reports)
    return _store(match, f"log-{position}.json", json.dumps(entries)) if entries else ""


def record_for(match: Match, user: User | None) -> dict[str, Any]:
    """A fault's message can quote what a bot printed, so others get only its kind in words."""
    if not match.record_path:
        raise RecordPruned(gettext("This match is old, so its record was removed. Its result still counts."))
    record: dict[str, Any] = json.loads(_read(match.record_path))
    private = {each.position for each in match.participants.all() if not each.version.bot.confides_in(user)}
    for game in record["games"]:
        if (fault := game["fault"]) and game["seats"][fault["seat"]] in private:
            fault["message"] = _PUBLIC_FAULTS[fault["kind"]]
    return record


def log_of(participant: Participant) -> str:
    return as_text(log_entries_of(participant))


def log_entries_of(participant: Participant) -> list[LogEntry]:
    return json.loads(_read(participant.log_path)) if participant.log_path else []


def _store(match: Match, name: str, text: str) -> str:
    # A new name each time, so that a late or repeated result can't overwrite the real one.
    path = f"matches/{match.pk // 1000}/{match.pk}-{secrets.token_hex(8)}-{name}.gz"
    discard_files([path])  # until the result names it, so that an attempt that is cut off leaves nothing
    return default_storage.save(path, ContentFile(gzip.compress(text.encode(), 6)))


def _read(path: str) -> str:
    with default_storage.open(path) as file:
        return gzip.decompress(file.read()).decode()
