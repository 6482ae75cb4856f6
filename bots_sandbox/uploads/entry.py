"""Finds the file that starts a program, and with it the program's language."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from bots_sandbox import elf
from bots_sandbox.errors import BadUpload, UnclearEntry
from bots_sandbox.languages import LANGUAGES, CompiledLanguage, Language
from bots_sandbox.messages import message
from bots_sandbox.uploads.build_files import declared_entries
from bots_sandbox.uploads.extras import installed_by_pip, is_test, vendored
from bots_sandbox.uploads.signs import Uses, reads_input

EXECUTABLE = LANGUAGES["executable"]
_CUSTOMARY = ("bot", "main", "__main__", "index")
_COPY_NUMBER = re.compile(r" ?\(\d+\)$")  # what a browser adds to a second download
_MAX_LISTED = 10


def language_of(path: str, content: bytes) -> Language | None:
    if content.startswith(elf.MAGIC):
        return EXECUTABLE
    name = path.lower().removesuffix(".txt")
    return next((language for language in LANGUAGES.values() if name.endswith(language.suffixes)), None)


def own_code(files: Mapping[str, bytes]) -> dict[str, Language]:
    """Lists the source files and executables, without installed packages."""
    installed = installed_by_pip(files, files.__getitem__) | vendored(files)
    return {
        path: language
        for path, content in sorted(files.items())
        if not path.lower().endswith(".txt")
        and path not in installed
        and "node_modules" not in path.split("/")
        and (language := language_of(path, content))
    }


def choose_entry(files: Mapping[str, bytes], code: Mapping[str, Language]) -> str:
    """Finds the file that starts the bot. It raises UnclearEntry rather than guess between two bots."""
    own = [path for path in code if not _is_derived(path, code)]
    candidates = [path for path in own if _can_start(code[path], files[path])] or own or [*code]
    uses = Uses(files, code)
    speakers = [path for path in candidates if uses.speaks(path)]
    declared = [each.path for each in declared_entries(files) if each.path in candidates]
    # A generated "Hello, world" that reads no input is no bot, whatever the build file says.
    if believed := [path for path in declared if uses.reads_input(path) or not speakers]:
        rivals = _best_named([path for path in believed if path in speakers] or believed, code)
    elif speakers:
        rivals = _best_named(_starters(speakers, candidates, uses, files, code), code)
        # A bot.py at the top that nothing uses was probably meant, and may only lack its call of run().
        if not any(_stem(path) in _CUSTOMARY and "/" not in path for path in rivals):
            named = [path for path in candidates if _stem(path) == "bot" and "/" not in path]
            rivals += [path for path in named if uses.users_of([path]).isdisjoint(rivals)]
    else:
        rivals = _nearest_the_top([path for path in candidates if not is_test(path)] or candidates, code)
    if len(rivals) == 1:
        return rivals[0]
    listed = ", ".join(rivals[:_MAX_LISTED]) + (", ..." if len(rivals) > _MAX_LISTED else "")
    text = message("entry_unclear", files=listed, usual=code[rivals[0]].usual_entry, entry=rivals[0])
    raise UnclearEntry(text, rivals)


def _starters(
    speakers: list[str],
    candidates: list[str],
    uses: Uses,
    files: Mapping[str, bytes],
    code: Mapping[str, Language],
) -> list[str]:
    """Picks the likely entry files among those that speak the protocol, directly or through imports."""
    speakers = [path for path in speakers if not is_test(path)] or speakers
    scripts = [path for path in speakers if code[path].runs_by_itself(files[path])] or speakers
    # train.py may import the bot, and is still not the bot.
    direct = [path for path in scripts if reads_input(code[path], files[path])]
    wrappers = uses.users_of(direct) - set(direct)
    starters = [path for path in scripts if path not in wrappers or _stem(path) in _CUSTOMARY]
    # An executable can't be inspected, so it may be the bot, unless it was built from one of these sources.
    if not any(isinstance(code[path], CompiledLanguage) for path in starters):
        starters += [path for path in candidates if code[path] is EXECUTABLE]
    return starters


def _best_named(rivals: list[str], code: Mapping[str, Language]) -> list[str]:
    """Keeps the file with the most customary name among those nearest the top, or else all of them."""
    top = min(path.count("/") for path in rivals)
    named = [path for path in rivals if path.count("/") == top and _stem(path) in _CUSTOMARY]
    # An executable beside a source of the same name was built from it.
    ranks = {path: (code[path] is EXECUTABLE, _CUSTOMARY.index(_stem(path))) for path in named}
    return [path for path in named if ranks[path] == min(ranks.values())] or rivals


def _nearest_the_top(candidates: list[str], code: Mapping[str, Language]) -> list[str]:
    """Picks entry files by name and depth alone, for a project in which no file speaks the protocol."""
    top = min(path.count("/") for path in candidates)
    nearest = [path for path in candidates if path.count("/") == top]
    if any(_stem(path) in _CUSTOMARY for path in nearest):
        return _best_named(nearest, code)
    rivals = nearest + [path for path in candidates if _stem(path) in _CUSTOMARY[:2]]
    sources = {_stem(path) for path in rivals if code[path] is not EXECUTABLE}
    return [path for path in rivals if code[path] is not EXECUTABLE or _stem(path) not in sources]


def executable_flaw(content: bytes) -> str | None:
    try:
        return elf.NOT_STATIC if elf.read_header(content).loader else None
    except BadUpload as error:
        return error.text


def _is_derived(path: str, code: Mapping[str, Language]) -> bool:
    """Whether a file only declares types, or is what TypeScript's compiler made of the source beside it."""
    return path.endswith((".d.ts", ".d.mts", ".d.cts")) or (path.endswith("js") and f"{path[:-2]}ts" in code)


def _can_start(language: Language, content: bytes) -> bool:
    if language is EXECUTABLE:
        return executable_flaw(content) is None
    return language.entry_mark is None or language.entry_mark.search(content) is not None


def _stem(path: str) -> str:
    return _COPY_NUMBER.sub("", PurePosixPath(path).stem.lower())
