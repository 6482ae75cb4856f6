"""Reads bot.toml, which may name a program's language, the file that starts it, and its parameters."""

import functools
import posixpath
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from typing import Any, NamedTuple

from bots_sandbox.errors import BadUpload
from bots_sandbox.languages import LANGUAGES, Language
from bots_sandbox.limits import KIB
from bots_sandbox.messages import message
from bots_sandbox.text import SERBIAN, decode_text

NAMES = ("bot.toml", "bot.toml.txt")  # Notepad adds the second suffix
_MAX_BYTES = 16 * KIB
_MAX_PARAMETER_VALUE = 2**53  # every language holds whole numbers up to this exactly
_OTHER_NAMES = {other: name for name, language in LANGUAGES.items() for other in language.other_names}
_TYPOGRAPHY = str.maketrans("“”„‘’\u00a0", '"""\'\' ')
_EXAMPLE = message("manifest_example")


class Manifest(NamedTuple):
    language: Language | None = None
    entry: str | None = None
    path: str | None = None


def read_manifest(files: Mapping[str, bytes]) -> Manifest:
    """Reads the bot.toml that is nearest the top, if there is one."""
    path = _nearest_manifest(files)
    if path is None:
        return Manifest()
    settings = _settings(files[path])
    language, entry = settings.get("language"), settings.get("entry")
    return Manifest(
        None if language is None else _language(language),
        None if entry is None else _entry(posixpath.join(posixpath.dirname(path), entry), files),
        path,
    )


def parameters_in(files: Mapping[str, bytes]) -> dict[str, float]:
    """Returns the numbers under `[parameters]` in a program's bot.toml."""
    path = _nearest_manifest(files)
    return dict(_settings(files[path]).get("parameters", {})) if path else {}


def is_parameter_value(value: object) -> bool:
    return (
        isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= _MAX_PARAMETER_VALUE
    )


def _nearest_manifest(files: Mapping[str, bytes]) -> str | None:
    paths = [path for path in files if path.rpartition("/")[2].lower() in NAMES]
    return min(paths, key=lambda path: (path.count("/"), path), default=None)


@functools.lru_cache(maxsize=64)  # it is read again for every game
def _settings(content: bytes) -> dict[str, Any]:
    if len(content) > _MAX_BYTES:
        raise BadUpload(message("manifest_too_large", most=_MAX_BYTES // KIB, example=_EXAMPLE))
    try:
        # Backslashes become slashes: in "src\bot.py", nobody means a backspace.
        text = re.sub(r"\\(?!u[0-9A-Fa-f]{4})", "/", decode_text(content, SERBIAN).translate(_TYPOGRAPHY))
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadUpload(message("manifest_unreadable", cause=str(error), example=_EXAMPLE)) from None
    return {key.lower(): _setting(key, value) for key, value in table.items()}


def _setting(key: str, value: object) -> object:
    if key.lower() == "parameters":
        return _parameters(value)
    if key.lower() not in ("language", "entry"):
        raise BadUpload(message("manifest_unknown_setting", key=repr(key[:50]), example=_EXAMPLE))
    if not isinstance(value, str):
        raise BadUpload(message("manifest_not_text", key=key, example=_EXAMPLE))
    return value.strip()


def _parameters(table: object) -> object:
    for name, value in table.items() if isinstance(table, dict) else [("parameters", None)]:
        if not is_parameter_value(value):
            raise BadUpload(message("manifest_not_a_number", name=repr(name[:50])))
    return table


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
    if not matches and path.lower().endswith(".ipynb"):  # it has become a script already
        matches = [other for other in files if other.lower() == f"{path.lower()}.py"]
    if len(matches) != 1:
        raise BadUpload(message("manifest_no_such_entry", path=repr(written[:100])))
    return matches[0]
