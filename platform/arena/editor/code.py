"""Converts between the files in the editor, a stored version and an upload."""

import io
import re
import shutil
import zipfile
from typing import Any, TypedDict

from django.utils.translation import gettext as _

from arena.bots.models import Bot, Version
from arena.bots.store import packed_files
from arena.web.refusal import Refusal
from bots_sandbox.program import zip_files
from tablic.starters import STARTERS

MAX_FILES, MAX_TOTAL_KB, MAX_PATH_LENGTH = 40, 300, 200
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Code(TypedDict):
    files: dict[str, str]
    entry: str
    base: int
    """The number of the version that it started from, or 0."""
    kept: list[str]
    """The base version's files that the editor can't show. They are submitted unchanged."""


def starter_code(language: str) -> Code:
    file = STARTERS[language]
    return Code(files={file.name: file.read_text("utf-8")}, entry=file.name, base=0, kept=[])


def code_of(version: Version) -> Code:
    """Loads a version for editing: its entry, then its smallest text files, up to the editor's limits.

    Raises DamagedFile.
    """
    entry = version.source.entry
    code, room = Code(files={}, entry=entry, base=version.number, kept=[]), MAX_TOTAL_KB * 1000
    with zipfile.ZipFile(io.BytesIO(packed_files(version.source))) as archive:
        for each in sorted(archive.infolist(), key=lambda each: (each.filename != entry, each.file_size)):
            fits = each.file_size <= room and len(code["files"]) < MAX_FILES and _is_path(each.filename)
            if fits and (text := _as_text(archive.read(each))) is not None:
                code["files"][each.filename], room = text, room - each.file_size
            else:
                code["kept"].append(each.filename)
    return code


def paths_of(version: Version) -> set[str]:
    with zipfile.ZipFile(io.BytesIO(packed_files(version.source))) as archive:
        return set(archive.namelist())


def left_out_of(version: Version, stored: set[str], code: Code) -> list[str]:
    """Lists the editor's files that were left out of the submitted version.

    It allows for the way that uploads strip outer folders and rename a single file.
    """
    entry, stored_entry = entry_of(code) or "", version.source.entry
    if len(code["files"]) == 1:
        return []
    outer = entry.removesuffix(stored_entry) if entry.endswith(f"/{stored_entry}") else ""
    return sorted(set(code["files"]) - {entry} - {outer + path for path in stored})


def _as_text(content: bytes) -> str | None:
    try:
        return None if b"\0" in content else content.decode()
    except UnicodeDecodeError:
        return None


def checked_code(sent: Any) -> Code:
    """Validates the code that a browser has sent. Raises Refusal."""
    match sent:
        case {"files": dict(files), "entry": str(entry), "base": int(base), "kept": list(kept)} if (
            all(isinstance(each, str) for each in [*files.values(), *kept])
            and not any(map(_UNSTORABLE.search, [entry, *kept]))
            and 0 <= base < 2**31
        ):
            _check_files(files)
            return Code(files=files, entry=entry, base=base, kept=kept)
    raise Refusal(_("The editor sent something that the site can't read. Reload the page."))


def _check_files(files: dict[str, str]) -> None:
    for path, text in files.items():
        if not _is_path(path):
            raise Refusal(_("%(name)s can't be a file's name.") % {"name": f"{path!r:.60}"})
        if _UNSTORABLE.search(text):
            raise Refusal(_("%(name)s holds a character that is not text.") % {"name": path})
    if len(files) > MAX_FILES or sum(len(text.encode()) for text in files.values()) > MAX_TOTAL_KB * 1000:
        message = _("The editor holds %(files)s files and %(size)s kB at most. Upload a larger bot as a zip.")
        raise Refusal(message % {"files": MAX_FILES, "size": MAX_TOTAL_KB})


def _is_path(path: str) -> bool:
    is_plain = path.isprintable() and len(path) <= MAX_PATH_LENGTH and "\\" not in path
    return is_plain and all(part not in ("", ".", "..") for part in path.split("/"))


def as_upload(code: Code, bot: Bot | None) -> bytes:
    """Packs the code as the zip that its author might have uploaded. Raises DamagedFile."""
    files = {path: text.encode() for path, text in code["files"].items()}
    base = bot.versions.filter(number=code["base"]).first() if bot and code["kept"] else None
    if base is None:
        return zip_files(files)
    packed, wanted = io.BytesIO(), set(code["kept"]) - set(files)
    with (
        zipfile.ZipFile(io.BytesIO(packed_files(base.source))) as old,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for path in sorted(wanted & set(old.namelist())):
            with old.open(path) as source, new.open(path, "w") as copy:  # a model may be a hundred MiB
                shutil.copyfileobj(source, copy)
        for path, content in files.items():
            new.writestr(path, content)
    return packed.getvalue()


def entry_of(code: Code) -> str | None:
    """Returns the chosen entry file, or None if it should be detected as in any upload."""
    return code["entry"] if code["entry"] in (*code["files"], *code["kept"]) else None
