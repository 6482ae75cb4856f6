"""Reads bot.toml, which may name a program's language and the file that starts it."""

import posixpath
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from bots_sandbox.errors import BadUpload
from bots_sandbox.languages import LANGUAGES, Language
from bots_sandbox.limits import KIB
from bots_sandbox.messages import message
from bots_sandbox.text import decode_text

NAMES = ("bot.toml", "bot.toml.txt")  # Notepad adds the second suffix
_LARGEST = 16 * KIB
_OTHER_NAMES = {other: name for name, language in LANGUAGES.items() for other in language.other_names}
_TYPOGRAPHY = str.maketrans("“”„‘’\u00a0", '"""\'\' ')
_EXAMPLE = message("manifest_example")


class Manifest(NamedTuple):
    language: Language | None = None
    entry: str | None = None
    path: str | None = None


def read_manifest(files: Mapping[str, bytes]) -> Manifest:
    """Reads the bot.toml that is nearest the top, if there is one."""
    paths = [path for path in sorted(files) if posixpath.basename(path).lower() in NAMES]
    if not paths:
        return Manifest()
    path = min(paths, key=lambda path: path.count("/"))
    settings = _settings(files[path])
    language, entry = settings.get("language"), settings.get("entry")
    return Manifest(
        None if language is None else _language(language),
        None if entry is None else _entry(posixpath.join(posixpath.dirname(path), entry), files),
        path,
    )


def _settings(content: bytes) -> dict[str, str]:
    if len(content) > _LARGEST:
        raise BadUpload(message("manifest_too_large", most=_LARGEST // KIB, example=_EXAMPLE))
    try:
        # In "src\bot.py", nobody means a backspace.
        text = re.sub(r"\\(?!u[0-9A-Fa-f]{4})", "/", decode_text(content).translate(_TYPOGRAPHY))
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadUpload(message("manifest_unreadable", cause=str(error), example=_EXAMPLE)) from None
    for key, value in table.items():
        if key.lower() not in ("language", "entry"):
            raise BadUpload(message("manifest_unknown_setting", key=repr(key[:50]), example=_EXAMPLE))
        if not isinstance(value, str):
            raise BadUpload(message("manifest_not_text", key=key, example=_EXAMPLE))
    return {key.lower(): value.strip() for key, value in table.items()}


def _language(written: str) -> Language:
    name = _OTHER_NAMES.get(written.lower(), written.lower())
    if name not in LANGUAGES:
        raise BadUpload(
            message("manifest_unknown_language", given=repr(written[:50]), languages=", ".join(LANGUAGES))
        )
    return LANGUAGES[name]


def _entry(written: str, files: Mapping[str, bytes]) -> str:
    path = posixpath.normpath(unicodedata.normalize("NFC", written))
    # Windows and macOS would have found the file whatever the case of its letters.
    matches = [path] if path in files else [other for other in files if other.lower() == path.lower()]
    if len(matches) != 1:
        raise BadUpload(message("manifest_no_such_entry", path=repr(written[:100])))
    return matches[0]
