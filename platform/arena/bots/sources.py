"""Handing out a version's source."""

from typing import NamedTuple

from django.http import HttpResponse
from django.utils.text import slugify

from arena.bots.models import Version
from arena.bots.store import load_program, packed_files
from arena.web.pages import download
from bots_sandbox.output import readable

_MOST_SHOWN = 200_000


class SourceFile(NamedTuple):
    path: str
    size: int
    text: str | None
    """None if it is binary, or too much has been shown."""


def source_files(version: Version) -> list[SourceFile]:
    program, room, files = load_program(version.source), _MOST_SHOWN, []
    for path in sorted(program.files, key=lambda path: (path != program.entry, path)):
        content = program.files[path]
        is_shown = len(content) <= room and b"\0" not in content
        room -= len(content) * is_shown
        files.append(SourceFile(path, len(content), readable(content) if is_shown else None))
    return files


def safe_name(text: str) -> str:
    return slugify(text, allow_unicode=True) or "bot"


def source_zip(version: Version) -> HttpResponse:
    return download(
        packed_files(version.source),
        f"{safe_name(version.bot.name)}-v{version.number}.zip",
        "application/zip",
    )
