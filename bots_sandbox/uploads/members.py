"""Collects a program's files from an archive or a folder, and refuses what could do harm."""

import functools
import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from bots_sandbox.errors import BadUpload
from bots_sandbox.limits import KIB, MIB
from bots_sandbox.messages import message
from bots_sandbox.uploads.entry import language_of, own_code
from bots_sandbox.uploads.extras import (
    CLUTTER,
    ENVIRONMENT_MARKS,
    TEST_FRAMEWORKS,
    Extra,
    Extras,
    is_clutter,
    vendored,
)
from bots_sandbox.uploads.limits import UploadLimits
from bots_sandbox.uploads.manifest import NAMES
from bots_sandbox.uploads.signs import ends_of, excerpts, speaks
from bots_sandbox.uploads.source import is_source

__all__ = ["CLUTTER", "Member", "Project", "collect_project", "is_clutter"]

_MAX_NAME_LENGTH = 200
_MAX_PATH_LENGTH = 1000
_MAX_EXAMINED_BYTES = 4 * MIB
_MAX_EXAMINED_PATHS = 50
_DRIVE = re.compile(r"(?:^|/)[A-Za-z]:")


class Member(NamedTuple):
    name: str
    size: int
    is_folder: bool
    is_plain_file: bool
    read: Callable[[], bytes]


class Project(NamedTuple):
    files: dict[str, bytes]
    left_out: list[str]
    outer_folders: list[str]
    """The folders around the whole project, outermost first. They are not in the paths of `files`."""


def collect_project(members: Iterable[Member], limits: UploadLimits) -> Project:
    """Reads the program's files. They are checked against every limit before they are read."""
    listed, clutter = _without_clutter(members, limits)
    outer = _outer_folders(listed)
    prefix = "".join(f"{name}/" for name in outer)
    listed = {path.removeprefix(prefix): member for path, member in listed.items()}
    extras = Extras(listed, lambda path: _look_at(listed[path]))
    kept: dict[str, Member] = {}
    parts: dict[Extra, dict[str, Member]] = {}
    for path, member in listed.items():
        holder = extras.holding(path)
        (kept if holder is None else parts.setdefault(holder, {}))[path] = member
    files = _read(kept, {}, limits)
    for extra in _needed(files, parts):
        kept |= parts.pop(extra)
    files = _read(kept, files, limits)
    code = excerpts(files, own_code(files))
    tests = [path for path in code if TEST_FRAMEWORKS.search(code[path])]
    if len(tests) == len(code):
        tests = []
    for path in tests:
        del files[path]
    clutter = _abridged([path.removeprefix(prefix) for path in clutter])
    left_out = sorted({*tests, *(extra.path for extra in parts), *clutter})
    inner = _folders_left_around(files)
    prefix = "".join(f"{name}/" for name in inner)
    return Project({path.removeprefix(prefix): files[path] for path in files}, left_out, outer + inner)


def _folders_left_around(files: Mapping[str, bytes]) -> list[str]:
    """Finds the outer folders to strip, now that the extras beside them have been left out.

    A folder stays if the program names it, as in `src/weights.txt`, since the program then runs from above
    it.
    """
    folders = _outer_folders(files)
    sources = _naming_text(files) if folders else b""
    return list(takewhile(lambda name: not Extra(f"{name}/").is_used_by(sources), folders))


def _naming_text(files: Mapping[str, bytes]) -> bytes:
    """Joins the files in which a program may name another file."""
    foreign = vendored(files)
    naming = [path for path in files if is_source(path) or path.lower().endswith(NAMES)]
    return b"\n".join(
        excerpts(
            files, [path for path in naming if "node_modules/" not in path and path not in foreign]
        ).values()
    )


def _abridged(paths: list[str]) -> set[str]:
    """Shortens a list of paths: a name that is in many folders, such as __pycache__, is listed once."""
    names = {path: path[path.rstrip("/").rfind("/") + 1 :] for path in paths}
    counts = Counter(names.values())
    return {f"*/{name}" if counts[name] > 2 else path for path, name in names.items()}


def _without_clutter(members: Iterable[Member], limits: UploadLimits) -> tuple[dict[str, Member], set[str]]:
    """Returns the files by path, and the clutter and virtual environments that were skipped."""
    listed: dict[str, Member] = {}
    clutter, environments = set(), set()
    for seen, member in enumerate(members, 1):
        limits.check_count(0, seen)
        parts = _parts(member.name)
        for depth, name in enumerate(parts):
            if is_clutter(name):
                is_folder = member.is_folder or depth < len(parts) - 1
                clutter.add("/".join(parts[: depth + 1]) + ("/" if is_folder else ""))
                break
            if depth and name in ENVIRONMENT_MARKS:
                environments.add("/".join(parts[:depth]) + "/")
        else:
            if parts and not member.is_folder:
                listed["/".join(parts)] = member
    # `python -m venv .` makes the project's own folder an environment.
    around_all = {
        folder
        for folder in sorted(environments, key=len)[:1]
        if all(path.startswith(folder) for path in listed)
    }
    if around_all or "pyvenv.cfg" in listed:
        top = min(around_all, default="")
        own_parts = ("bin/", "include/", "lib/", "lib64", "share/", "Include/", "Lib/", "Scripts/")
        environments = (environments - around_all) | {top + name for name in own_parts}
    folders = tuple(sorted(environments, key=len)[:_MAX_EXAMINED_PATHS])
    found = {folder for folder in folders if any(path.startswith(folder) for path in listed)}
    return (
        {path: member for path, member in listed.items() if not path.startswith(folders)},
        found | {path for path in clutter if not path.startswith(folders)},
    )


def _needed(files: Mapping[str, bytes], extras: Mapping[Extra, Mapping[str, Member]]) -> list[Extra]:
    """Finds the extras to keep: those that the program uses, and a bot that is named like a test."""
    code, sources = own_code(files), _naming_text(files)
    is_used = functools.cache(lambda extra: extra.is_used_by(sources))
    needed = [extra for extra in list(extras)[: 4 * _MAX_EXAMINED_PATHS] if is_used(extra.without_folders())]
    tests = [extra for extra in extras if extra.is_test and extra not in needed]
    if not any(map(is_source, files)) and not code:
        return needed + tests
    if not any(speaks(code[path], source) for path, source in excerpts(files, code).items()):
        for extra in tests[:_MAX_EXAMINED_PATHS]:
            member, language = extras[extra].get(extra.path), language_of(extra.path, b"")
            if member and language and speaks(language, ends_of(_look_at(member), 64 * KIB)):
                needed.append(extra)
    return needed


def _look_at(member: Member) -> bytes:
    return member.read() if member.is_plain_file and member.size <= _MAX_EXAMINED_BYTES else b""


def _read(kept: Mapping[str, Member], known: Mapping[str, bytes], limits: UploadLimits) -> dict[str, bytes]:
    limits.check_count(len(kept), 0)
    for member in kept.values():
        _check(member, _parts(member.name), limits)
    limits.check_unpacked(sum(member.size for member in kept.values()))
    for path in kept:
        for folder in map(str, PurePosixPath(path).parents):
            if folder in kept:
                raise BadUpload(message("path_file_and_folder", path=repr(folder)))
    return {path: known[path] if path in known else member.read() for path, member in kept.items()}


def _parts(name: str) -> list[str]:
    path = unicodedata.normalize("NFC", name).replace("\\", "/")  # macOS stores č as c and a caron
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if path.startswith("/") or ".." in parts or (":" in path and _DRIVE.search(path)):
        raise BadUpload(message("path_outside", path=repr(name[:100])))
    if len(path) > 4 * _MAX_PATH_LENGTH:  # refused early, before any work is spent on it
        raise BadUpload(message("path_too_long", path=repr(name[:100])))
    return parts


def _check(member: Member, parts: list[str], limits: UploadLimits) -> None:
    shown = repr(member.name[:100])
    if not member.is_plain_file:
        raise BadUpload(message("path_special", path=shown))
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in member.name):
        raise BadUpload(message("path_character", path=shown))
    if len(parts) > limits.depth:
        raise BadUpload(message("path_too_deep", path=shown, most=limits.depth))
    if (
        len(member.name.encode()) > _MAX_PATH_LENGTH
        or max(len(part.encode()) for part in parts) > _MAX_NAME_LENGTH
    ):
        raise BadUpload(message("path_too_long", path=shown))


def _outer_folders(paths: Iterable[str]) -> list[str]:
    common = posixpath.commonpath({path.rpartition("/")[0] for path in paths} or {""})
    return common.split("/") if common else []
