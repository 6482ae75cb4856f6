"""Heuristics that tell from source text which files speak the bot protocol."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from bots_sandbox.languages import Language
from bots_sandbox.limits import KIB, MIB

_MAX_SCANNED_BYTES = 256 * KIB
_MAX_TOTAL_EXCERPT_BYTES, _MAX_EXCERPT_BYTES, _MIN_EXCERPT_BYTES = 2 * MIB, MIB, KIB
_KIT_RUN = re.compile(
    rb"(?<!def )(?<!subprocess\.)(?<!asyncio\.)\b(?:tablic_)?run[ \t]*\(|\brun as \w"
    rb"|\b(?:RunTablic|Tablic\.Run|run_with_challenges)\("
)
_KIT_IMPORT = re.compile(
    rb"\b(?:from|import)[ \t][\w, ]{0,100}\btablic\b|\btablic\.(?:h|cjs)\b|\bTablic\."
    rb"|\bRunTablic\(|\btablic::"
)
_PROTOCOL_WORDS = re.compile(rb"\b(?:options|ready)\b")


def excerpts(files: Mapping[str, bytes], paths: Iterable[str]) -> dict[str, bytes]:
    """Returns the text to search in each file: all of it, or only its two ends once the budget is used up.

    Searching takes half a second a MiB, and a 100 kB zip can hold 100 MiB. Files near the top get their share
    first.
    """
    found, room = {}, _MAX_TOTAL_EXCERPT_BYTES
    for path in sorted(paths, key=lambda path: (path.count("/"), len(files[path]), path)):
        found[path] = ends_of(files[path], min(max(room, _MIN_EXCERPT_BYTES), _MAX_EXCERPT_BYTES))
        room -= len(found[path])
    return found


def ends_of(source: bytes, size: int) -> bytes:
    return source if len(source) <= size else source[: size // 2] + b"\n" + source[-size // 2 :]


def calls_kit(source: bytes) -> bool:
    return bool(_KIT_IMPORT.search(source) and _KIT_RUN.search(source))


def reads_input(language: Language, source: bytes) -> bool:
    return calls_kit(source) or bool(language.input_mark and language.input_mark.search(source))


def knows_protocol(source: bytes) -> bool:
    return calls_kit(source) or _PROTOCOL_WORDS.search(source) is not None


def speaks(language: Language, source: bytes) -> bool:
    return reads_input(language, source) and knows_protocol(source)


class Uses:
    """The import graph of the source files. It matches names only, so it may include false edges."""

    def __init__(self, files: Mapping[str, bytes], code: Mapping[str, Language]) -> None:
        sources = {path: files[path] for path, language in code.items() if language.input_mark}
        names = {_name(path) for path in sources}
        self._users: dict[bytes, list[str]] = defaultdict(list)
        for path, source in sources.items():
            for name in code[path].names_used(source[:_MAX_SCANNED_BYTES]) & names:
                self._users[name].append(path)
        self._readers = self.users_of(path for path in sources if reads_input(code[path], sources[path]))
        self._protocol_users = self.users_of(path for path in sources if knows_protocol(sources[path]))

    def users_of(self, paths: Iterable[str]) -> set[str]:
        """Gives these files and all that use them, directly or by way of others."""
        found, seen = set(paths), set()
        waiting = list(found)
        while waiting:
            if (name := _name(waiting.pop())) not in seen:
                seen.add(name)
                waiting += self._users[name]
                found.update(self._users[name])
        return found

    def reads_input(self, path: str) -> bool:
        return path in self._readers

    def speaks(self, path: str) -> bool:
        return path in self._readers and path in self._protocol_users


def _name(path: str) -> bytes:
    """Gives the name by which other files import this one."""
    file = PurePosixPath(path)
    return (
        file.parent.name if file.stem in ("__init__", "index") and file.parent.name else file.stem
    ).encode()
