"""Distinguishes the libraries bundled with a bot from its author's own files."""

import posixpath
import re

from bots_sandbox import Program
from bots_sandbox.uploads.extras import installed_by_pip, vendored

_FOLDERS = re.compile(
    r"(?:^|/)(?:node_modules|site-packages|vendor|(?:third|3rd)[-_]?party|extern(?:al)?|deps)/", re.I
)
_LICENCE_FILE = re.compile(r"(?:licen[cs]e|copying|unlicense)(?:[-.].*)?", re.I)
_NOTICE = re.compile(
    rb"(?:SPDX-License-Identifier|copyright:? (?:\(c\)|\xc2\xa9|\d{4})|permission is hereby granted"
    rb"|public domain|licensed under|\bMIT licen[cs]e)[^\n]{0,200}",
    re.I,
)
_NOTICE_SEARCH_BYTES = 3000
_ABOUT_THE_GAME = re.compile(rb"[Tt]ablic|view\.(?i:options|hand|table)\b")


def library_files(program: Program) -> set[str]:
    """Lists what pip or npm installed, what is in a vendors' folder, and what has a licence of its own.

    No library knows this game, so a file that does is its author's, whatever its folder or its licence.
    """
    files = program.files
    own_notices = _notices(files[program.entry])
    licensed = {path for path, content in files.items() if _notices(content) - own_notices}
    folders = tuple(
        f"{folder}/"
        for folder, name in map(posixpath.split, files)
        if folder
        and not program.entry.startswith(f"{folder}/")
        and (_LICENCE_FILE.fullmatch(name) or (name == "__init__.py" and f"{folder}/{name}" in licensed))
    )
    top = program.entry.removesuffix(posixpath.basename(program.entry))
    placed = {path for path in files if path.startswith(folders) or _FOLDERS.search(path.removeprefix(top))}
    placed |= vendored(files)
    foreign = {
        path for path in licensed | placed if "tablic" in path or not _ABOUT_THE_GAME.search(files[path])
    }
    return (installed_by_pip(files, files.__getitem__) | foreign) - {program.entry}


def _notices(content: bytes) -> set[bytes]:
    return set(_NOTICE.findall(content[:_NOTICE_SEARCH_BYTES] + b"\n" + content[-_NOTICE_SEARCH_BYTES:]))
