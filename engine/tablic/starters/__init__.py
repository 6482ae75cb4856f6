"""A commented bot to start from in each language, and the file that gives that language the rules."""

import dataclasses
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from bots_sandbox import LANGUAGES, Program

_FOLDER = Path(__file__).parent

STARTERS = {folder.name: min(folder.glob("[Bb]ot.*")) for folder in sorted(_FOLDER.glob("[a-z]*/"))}
"""The file for each language's name."""
RULES_FILES = {
    "c": _FOLDER / "c/tablic.h",
    "cpp": _FOLDER / "c/tablic.h",
    "csharp": _FOLDER / "csharp/Tablic.cs",
    "go": _FOLDER / "go/tablic.go",
    "java": _FOLDER / "java/Tablic.java",
    "javascript": _FOLDER / "javascript/tablic.cjs",
    "rust": _FOLDER / "rust/tablic.rs",
    "typescript": _FOLDER / "typescript/tablic.d.cts",
}
"""For Python, the package `tablic` is that."""

_INCLUDED = re.compile(rb"""["'<]([\w./]{0,200}tablic\.(?:h|cjs))["'>]""")
_RUST_MODULE = re.compile(rb"\bmod\s+tablic\s*;")
# Where a name needs no import: the sign that a source uses the rules, and the sign that it has its own.
_USE_AND_OWN = {
    "csharp": (
        rb"\bTablic\.(?:Run|View|Move|Round|Rules)\b|\busing static Tablic;",
        rb"\b(?:class|interface|enum|record|struct)\s+Tablic\b|\bnamespace\s+Tablic\b",
    ),
    "go": (rb"\b(?:RunTablic|NewView)\(", rb"\bfunc (?:RunTablic|NewView)\("),
    "java": (
        rb"\bTablic\.(?:run|View|Move|Round|Rules|\*)",
        rb"\b(?:class|interface|enum|record)\s+Tablic\b",
    ),
}
_JAVA_PACKAGE = re.compile(rb"^[ \t]*package[ \t]+[^;\s]+[ \t]*;", re.MULTILINE)
_SOURCES = tuple(suffix for each in LANGUAGES.values() for suffix in (*each.suffixes, *each.header_suffixes))
_MAX_COPIES = 10


def rules_files(language: str) -> list[Path]:
    """Lists the files that give a language the rules. TypeScript's own has only the types of JavaScript's."""
    names = ("javascript", language) if language == "typescript" else (language,)
    return [RULES_FILES[name] for name in names if name in RULES_FILES]


def with_rules_file(program: Program) -> Program:
    """Adds the language's rules file where the program uses it and has not brought its own."""
    for file in rules_files(program.language):
        if not any(posixpath.basename(path) == file.name for path in program.files):
            program = _with_copies(program, file)
    return program


def _with_copies(program: Program, file: Path) -> Program:
    sources = {path: content for path, content in program.files.items() if path.lower().endswith(_SOURCES)}
    copies: Iterable[tuple[str, bytes]]
    if program.language in _USE_AND_OWN:
        copies = _beside_entry(program, sources, file)
    elif program.language == "rust":
        copies = _beside([path for path in sources if _RUST_MODULE.search(sources[path])], file)
    elif file == RULES_FILES["typescript"]:
        copies = _beside([path for path in sources if posixpath.basename(path) == "tablic.cjs"], file)
    else:
        copies = _included(sources, file)
    added = {}
    for path, content in copies:
        is_taken = any(
            other.startswith(f"{path}/") or path.startswith(f"{other}/") for other in program.files
        )
        if not is_taken:
            added[path] = content
    return dataclasses.replace(program, files={**program.files, **added})


def _included(sources: dict[str, bytes], file: Path) -> Iterator[tuple[str, bytes]]:
    named = {
        posixpath.normpath(posixpath.join(posixpath.dirname(path), name.decode()))
        for path, source in sources.items()
        for name in _INCLUDED.findall(source)
    }
    # Only in a folder that holds a source, so that a name in an upload can't place a file anywhere else.
    folders = {"", *map(posixpath.dirname, sources)}
    for path in sorted(named)[:_MAX_COPIES]:
        if posixpath.basename(path) == file.name and posixpath.dirname(path) in folders:
            yield path, file.read_bytes()


def _beside(paths: list[str], file: Path) -> Iterator[tuple[str, bytes]]:
    for path in paths[:_MAX_COPIES]:
        yield posixpath.join(posixpath.dirname(path), file.name), file.read_bytes()


def _beside_entry(program: Program, sources: dict[str, bytes], file: Path) -> Iterator[tuple[str, bytes]]:
    """In Java it gives the class the entry's package, from which it could not be reached otherwise."""
    use, own = map(re.compile, _USE_AND_OWN[program.language])
    texts = [text for path, text in sources.items() if path.lower().endswith(file.suffix)]
    if program.language == "go":  # another package's names, such as a vendored one's, are its own affair
        folder = posixpath.dirname(program.entry)
        texts = [text for path, text in sources.items() if posixpath.dirname(path) == folder]
    if any(map(use.search, texts)) and not any(map(own.search, texts)):
        package = _JAVA_PACKAGE.search(program.files[program.entry]) if program.language == "java" else None
        content = (package[0] if package else b"") + file.read_bytes()
        yield posixpath.join(posixpath.dirname(program.entry), file.name), content
