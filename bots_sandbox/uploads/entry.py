"""Finds the file that starts a program, and with it the program's language."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from bots_sandbox import elf
from bots_sandbox.errors import BadUpload
from bots_sandbox.languages import LANGUAGES, Language
from bots_sandbox.messages import message

EXECUTABLE = LANGUAGES["executable"]
_CUSTOMARY = ("bot", "main", "__main__", "index")
_COPY_NUMBER = re.compile(r" ?\(\d+\)$")  # what a browser adds to a second download
_MOST_LISTED = 10


def language_of(path: str, content: bytes) -> Language | None:
    if content.startswith(elf.MAGIC):
        return EXECUTABLE
    name = path.lower().removesuffix(".txt")
    return next((language for language in LANGUAGES.values() if name.endswith(language.suffixes)), None)


def own_code(files: Mapping[str, bytes]) -> dict[str, Language]:
    """The source files and executables, without installed packages."""
    return {
        path: language
        for path, content in sorted(files.items())
        if not path.lower().endswith(".txt")
        and "node_modules" not in path.split("/")
        and (language := language_of(path, content))
    }


def choose_entry(files: Mapping[str, bytes], code: Mapping[str, Language]) -> str:
    """The one candidate nearest the top, or the one there with a customary name. It never guesses."""
    candidates = [path for path, language in code.items() if _can_start(language, files[path])] or [*code]
    top = min(path.count("/") for path in candidates)
    nearest = [path for path in candidates if path.count("/") == top]
    if named := [path for path in nearest if _stem(path) in _CUSTOMARY]:
        # An executable beside a source of the same name was built from it.
        ranks = {path: (code[path] is EXECUTABLE, _CUSTOMARY.index(_stem(path))) for path in named}
        best = min(ranks.values())
        rivals = [path for path in named if ranks[path] == best]
    else:
        rivals = nearest + [path for path in candidates if _stem(path) in _CUSTOMARY[:2]]
        sources = {_stem(path) for path in rivals if code[path] is not EXECUTABLE}
        rivals = [path for path in rivals if code[path] is not EXECUTABLE or _stem(path) not in sources]
    if len(rivals) == 1:
        return rivals[0]
    listed = ", ".join(rivals[:_MOST_LISTED]) + (", ..." if len(rivals) > _MOST_LISTED else "")
    raise BadUpload(
        message("entry_unclear", files=listed, usual=code[rivals[0]].usual_entry, entry=rivals[0])
    )


def executable_flaw(content: bytes) -> str | None:
    try:
        return elf.NOT_STATIC if elf.read_header(content).loader else None
    except BadUpload as error:
        return error.text


def _can_start(language: Language, content: bytes) -> bool:
    if language is EXECUTABLE:
        return executable_flaw(content) is None
    return language.entry_mark is None or language.entry_mark.search(content) is not None


def _stem(path: str) -> str:
    return _COPY_NUMBER.sub("", PurePosixPath(path).stem.lower())
