"""A commented bot to start from in each language, and the file that gives that language the rules."""

import dataclasses
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from bots_sandbox import Program

_FOLDER = Path(__file__).parent

STARTERS = {folder.name: min(folder.glob("[Bb]ot.*")) for folder in sorted(_FOLDER.glob("[a-z]*/"))}
"""The file for each language's name."""
RULES_FILES = {
    "c": _FOLDER / "c/tablic.h",
    "cpp": _FOLDER / "c/tablic.h",
    "java": _FOLDER / "java/Tablic.java",
    "javascript": _FOLDER / "javascript/tablic.cjs",
}
"""For Python, the package `tablic` is that."""

_INCLUDED = re.compile(rb"""["'<]([\w./]{0,200}tablic\.(?:h|cjs))["'>]""")
_JAVA_USE = re.compile(rb"\bTablic\.(?:run|View|Move|Round|Rules|\*)")
_JAVA_OWN = re.compile(rb"\b(?:class|interface|enum|record)\s+Tablic\b")
_JAVA_PACKAGE = re.compile(rb"^[ \t]*package[ \t]+[^;\s]+[ \t]*;", re.MULTILINE)
_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".js", ".mjs", ".cjs", ".java")
_MAX_COPIES = 10


def with_rules_file(program: Program) -> Program:
    """Adds the language's rules file where the program uses it and has not brought its own."""
    file = RULES_FILES.get(program.language)
    if file is None or any(posixpath.basename(path) == file.name for path in program.files):
        return program
    sources = {path: content for path, content in program.files.items() if path.lower().endswith(_SOURCES)}
    copies = _for_java(program, sources, file) if program.language == "java" else _included(sources, file)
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


def _for_java(program: Program, sources: dict[str, bytes], file: Path) -> Iterator[tuple[str, bytes]]:
    """Gives the class the entry's package, from which Java could not reach it otherwise."""
    if any(map(_JAVA_USE.search, sources.values())) and not any(map(_JAVA_OWN.search, sources.values())):
        package = _JAVA_PACKAGE.search(program.files[program.entry])
        content = (package[0] if package else b"") + file.read_bytes()
        yield posixpath.join(posixpath.dirname(program.entry), file.name), content
