"""A match's record and logs in the file store.

A long match's files unpack to many megabytes, so they are read one game at a time, and only what is needed is
parsed. Every reader raises DamagedFile.
"""

import gzip
import json
import re
import secrets
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.bots.access import can_see_private_details
from arena.matches.logs import KEPT_LADDER_LOGS, LogEntry, as_text, log_entries
from arena.matches.models import Match, Participant
from arena.storage.discarding import discard_files
from arena.storage.reading import DamagedFile, open_stored
from arena.web.refusal import Unavailable
from tablic.referee import Report

# JSON escapes every quotation mark inside a string, so no bot's name or output can imitate these.
_GAME_START = b'{"deal":'
_LOG_ENTRY_START = b'{"game": '
_ROUNDS = re.compile(rb',"rounds":\[.*\}\](?=,"(?:fault|usage)":)', re.DOTALL)
_CHUNK_BYTES = 1 << 20
_REMOVED_AT_ONCE = 200
_PUBLIC_FAULTS = {
    "timeout": "ran out of time",
    "memory": "used too much memory",
    "output": "wrote too much",
    "illegal": "gave an answer that is not legal",
    "crash": "exited",
}


def store_record(match: Match, record: dict[str, Any]) -> str:
    return _store(match, "record.json", _compact(record))


def store_log(match: Match, position: int, reports: Sequence[Report]) -> str:
    """Stores what one bot printed, and its faults. Returns the path, which is empty if there was nothing."""
    entries = log_entries(position, reports)
    return _store(match, f"log-{position}.json", json.dumps(entries).encode()) if entries else ""


def remove_old_ladder_logs(bot_id: int) -> None:
    """Removes all but a bot's latest ladder logs, since a talkative bot would fill the disk."""
    logged = Participant.objects.filter(bot=bot_id, match__kind=Match.Kind.LADDER).exclude(log_path="")
    old = dict(
        logged.order_by("-match_id").values_list("pk", "log_path")[KEPT_LADDER_LOGS:][:_REMOVED_AT_ONCE]
    )
    if old:
        with transaction.atomic():
            Participant.objects.filter(pk__in=old).update(log_path="", log_removed=True)
            discard_files(old.values())  # in case this process dies before it has deleted them
        for path in old.values():
            default_storage.delete(path)


def record_json(match: Match, user: User | None) -> bytes:
    """Returns the whole record, as the user may see it."""
    head, games = _record_parts(match, user)
    return b"".join([head, b",".join(games), b"]}"])


def record_for(match: Match, user: User | None) -> Any:
    return _parse(record_json(match, user), match.record_path)


def record_head(match: Match) -> Any:
    """Returns the record with an empty list of games."""
    return _parse(_record_parts(match, None)[0] + b"]}", match.record_path)


def games_of(match: Match, user: User | None) -> Iterator[Any]:
    return (_parse(game, match.record_path) for game in _record_parts(match, user)[1])


def games_without_rounds(match: Match) -> Iterator[Any]:
    return (_parse(_ROUNDS.sub(b"", game), match.record_path) for game in _record_parts(match, None)[1])


def record_of_game(match: Match, index: int, user: User | None) -> Any:
    """Returns a record that holds this game alone. Raises Http404 if there is no such game."""
    head, games = _record_parts(match, user)
    if index < 0 or (game := next(islice(games, index, None), None)) is None:
        raise Http404
    return _parse(head + game + b"]}", match.record_path)


def log_of(participant: Participant) -> str:
    return as_text(_log_entries(participant))


def shown_log(participant: Participant) -> dict[str, Any]:
    """Returns the `log`, its `values` and `fault_requests`, or the `problem` that explains why it is gone."""
    entries, problem = [], None
    if participant.log_removed:
        message = gettext("This log was removed: a bot keeps the logs of its last %(count)s ladder matches.")
        problem = message % {"count": KEPT_LADDER_LOGS}
    try:
        entries = _log_entries(participant)
    except DamagedFile as damage:
        problem = str(damage)
    values: list[dict[str, Any]] = []
    fault_requests = []
    for entry in entries:
        place = {"game": entry["game"], "seat": entry["seat"]}
        values += [{**place, **each} for each in entry.get("values", ())]
        if line := entry.get("fault_request"):
            fault_requests.append({**place, "line": line})
    return {"log": as_text(entries), "problem": problem, "values": values, "fault_requests": fault_requests}


def _log_entries(participant: Participant) -> list[LogEntry]:
    return [_parse(entry, participant.log_path) for entry in _log_parts(participant)]


def log_entries_of_game(participant: Participant, index: int) -> list[LogEntry]:
    start = b"%s%d," % (_LOG_ENTRY_START, index)
    return [
        _parse(entry, participant.log_path) for entry in _log_parts(participant) if entry.startswith(start)
    ]


def _record_parts(match: Match, user: User | None) -> tuple[bytes, Iterator[bytes]]:
    """Returns the record's text up to its first game, and then each game's."""
    if not match.record_path:
        raise Unavailable(gettext("This match is old, so its record was removed. Its result still counts."))
    private = {
        each.position
        for each in match.participants.all()
        if not can_see_private_details(user, each.version.bot)
    }

    def without_private_fault(text: bytes) -> bytes:
        """Replaces a fault's message with its kind, since the message can quote what a bot printed."""
        if b'"fault":null' in text:
            return text
        game = _parse(text, match.record_path)
        if game["seats"][game["fault"]["seat"]] in private:
            game["fault"]["message"] = _PUBLIC_FAULTS[game["fault"]["kind"]]
        return _compact(game)

    parts = _split(match.record_path, _GAME_START, b"]}")
    return next(parts), map(without_private_fault, parts)


def _log_parts(participant: Participant) -> Iterator[bytes]:
    if participant.log_path:
        yield from islice(_split(participant.log_path, _LOG_ENTRY_START, b"]"), 1, None)


def _split(path: str, item_start: bytes, file_end: bytes) -> Iterator[bytes]:
    """Yields what comes before the first item of a stored JSON list, and then each item."""
    with open_stored(path) as file, gzip.open(file) as text:
        rest = b""
        while chunk := text.read(_CHUNK_BYTES):
            rest += chunk
            while (end := rest.find(item_start, 1)) > 0:
                yield rest[:end].rstrip(b", ")
                rest = rest[end:]
    if not rest.endswith(file_end):
        raise DamagedFile(path)
    yield rest.removesuffix(file_end)


def _parse(text: bytes, path: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise DamagedFile(path) from error


def _compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _store(match: Match, name: str, content: bytes) -> str:
    # A new name each time, so that a late or repeated result can't overwrite the real one.
    path = f"matches/{match.pk // 1000}/{match.pk}-{secrets.token_hex(8)}-{name}.gz"
    discard_files([path])  # until the result names it, so that an attempt that is cut off leaves nothing
    return default_storage.save(path, ContentFile(gzip.compress(content, 6)))
