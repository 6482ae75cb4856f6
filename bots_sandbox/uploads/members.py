"""Collects the files of an archive or a folder: drops clutter, and refuses what could do harm."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from bots_sandbox.errors import BadUpload
from bots_sandbox.languages.base import BUILT
from bots_sandbox.messages import message
from bots_sandbox.uploads.limits import UploadLimits

CLUTTER = frozenset(
    {"__macosx", "__pycache__", ".git", ".hg", ".svn", ".idea", ".vscode", ".venv", "venv", ".mypy_cache"}
    | {".ruff_cache", ".pytest_cache", ".ipynb_checkpoints", ".ds_store", "thumbs.db", "desktop.ini"}
    | {".bin", ".gradle", ".vs", BUILT}
)
_LONGEST_NAME = 200
_LONGEST_PATH = 1000


class Member(NamedTuple):
    name: str
    size: int
    is_folder: bool
    is_plain_file: bool
    read: Callable[[], bytes]


def collect(members: Iterable[Member], limits: UploadLimits) -> dict[str, bytes]:
    """Every limit is checked before the first file is read."""
    kept: dict[str, Member] = {}
    size = 0
    for seen, member in enumerate(members, 1):
        parts = _parts(member.name)
        if parts and not member.is_folder and not any(map(is_clutter, parts)):
            _check(member, parts, limits)
            kept["/".join(parts)] = member
            size += member.size
        limits.check_count(len(kept), seen)
        limits.check_unpacked(size)
    for path in kept:
        for folder in map(str, PurePosixPath(path).parents):
            if folder in kept:
                raise BadUpload(message("path_file_and_folder", path=repr(folder)))
    return _without_outer_folders({path: member.read() for path, member in kept.items()})


def is_clutter(name: str) -> bool:
    return name.lower() in CLUTTER or name.startswith("._")


def _parts(name: str) -> list[str]:
    path = unicodedata.normalize("NFC", name).replace("\\", "/")  # macOS stores č as c and a caron
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if path.startswith("/") or ".." in parts or any(re.match(r"[A-Za-z]:", part) for part in parts):
        raise BadUpload(message("path_outside", path=repr(name[:100])))
    return parts


def _check(member: Member, parts: list[str], limits: UploadLimits) -> None:
    shown = repr(member.name[:100])
    if not member.is_plain_file:
        raise BadUpload(message("path_special", path=shown))
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in member.name):
        raise BadUpload(message("path_character", path=shown))
    if len(parts) > limits.depth:
        raise BadUpload(message("path_too_deep", path=shown, most=limits.depth))
    if len(member.name.encode()) > _LONGEST_PATH or max(len(part.encode()) for part in parts) > _LONGEST_NAME:
        raise BadUpload(message("path_too_long", path=shown))


def _without_outer_folders(files: dict[str, bytes]) -> dict[str, bytes]:
    while (
        files and all("/" in path for path in files) and len({path.partition("/")[0] for path in files}) == 1
    ):
        files = {path.partition("/")[2]: content for path, content in files.items()}
    return files
