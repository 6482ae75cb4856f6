"""A person's own data, as one zip. It holds only the rows and fields that the apps declare."""

import json
import tempfile
import zipfile
from collections.abc import Iterator
from typing import IO

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Count, Sum

from arena.accounts.models import User
from arena.accounts.personal_data import EXPORTED_TABLES, named_fields
from arena.bots.models import Bot, Version
from arena.bots.personal_data import BOT_TABLES, own_bots
from arena.bots.sources import safe_name
from arena.bots.store import load_program
from arena.matches.files import log_of
from arena.matches.models import Participant
from arena.matches.personal_data import finished_seats
from arena.storage.reading import DamagedFile

MAX_FILES_IN_A_REQUEST = 300
_MAX_BYTES_IN_A_REQUEST = 32 << 20
_ACCOUNT_FIELDS = "username first_name last_name email is_organiser is_active date_joined last_login"


def is_large(user: User) -> bool:
    """Says whether packing would read too many stored files, or too much, to do within a request."""
    bots = own_bots(user)
    sources = Version.objects.filter(bot__in=bots).aggregate(
        files=Count("pk"), size=Sum("source__size", default=0)
    )
    logs = Participant.objects.filter(bot__in=bots).exclude(log_path="").count()
    return bool(sources["files"] + logs > MAX_FILES_IN_A_REQUEST or sources["size"] > _MAX_BYTES_IN_A_REQUEST)


def export(user: User) -> IO[bytes]:
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in _contents(user):
            archive.writestr(name, content)
    file.seek(0)
    return file


def _contents(user: User) -> Iterator[tuple[str, str | bytes]]:
    yield "account.json", _json(named_fields(User.objects.filter(pk=user.pk), _ACCOUNT_FIELDS)[0])
    for table in EXPORTED_TABLES:
        if found := named_fields(table.rows(user), table.fields):
            yield f"tables/{table.name}.json", _json(found)
    for bot in own_bots(user):
        for name, content in _of_bot(bot, user):
            yield f"bots/{bot.pk}-{safe_name(bot.name)}/{name}", content


def _of_bot(bot: Bot, user: User) -> Iterator[tuple[str, str | bytes]]:
    for table in BOT_TABLES:
        if (rows := table.rows(bot, user)) is not None:
            yield f"{table.name}.json", _json(named_fields(rows, table.fields))
    for version in bot.versions.select_related("source"):
        try:
            for path, content in load_program(version.source).files.items():
                yield f"v{version.number}/{path}", content
        except DamagedFile as damage:
            yield f"v{version.number}.txt", str(damage)
    for seat in finished_seats(bot, user).exclude(log_path=""):
        try:
            log = log_of(seat)
        except DamagedFile as damage:
            log = str(damage)
        yield f"logs/match-{seat.match_id}-{seat.position}.txt", log


def _json(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)
