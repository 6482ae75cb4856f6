"""Handing out a version's source."""

import io
import zipfile
from typing import NamedTuple

from django.http import HttpResponse
from django.utils.text import slugify

from arena.bots.models import Version
from arena.bots.store import packed_files
from arena.web.pages import download
from bots_sandbox.output import readable

_MAX_SHOWN = 200_000


class SourceFile(NamedTuple):
    path: str
    size: int
    text: str | None
    """None if the file is binary, or past the limit on shown text."""


def source_files(version: Version) -> list[SourceFile]:
    """Lists a version's files, and unpacks only those that are shown. Raises DamagedFile."""
    room, files = _MAX_SHOWN, []
    with zipfile.ZipFile(io.BytesIO(packed_files(version.source))) as archive:
        for path in sorted(archive.namelist(), key=lambda path: (path != version.source.entry, path)):
            size, text = archive.getinfo(path).file_size, None
            if size <= room and b"\0" not in (content := archive.read(path)):
                room, text = room - size, readable(content)
            files.append(SourceFile(path, size, text))
    return files


def safe_name(text: str) -> str:
    return slugify(text, allow_unicode=True) or "bot"


def source_zip(version: Version) -> HttpResponse:
    return download(
        packed_files(version.source),
        f"{safe_name(version.bot.name)}-v{version.number}.zip",
        "application/zip",
    )
