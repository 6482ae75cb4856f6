"""Finds the entry files that a project's build file names. Reading one runs nothing."""

import contextlib
import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from bots_sandbox.limits import KIB
from bots_sandbox.text import SERBIAN, decode_text

_MAX_BYTES = 256 * KIB
_ODD_CONTENT = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
_MAX_DECLARED_ENTRIES = 50


class Declared(NamedTuple):
    path: str
    function: str = ""
    """For a Python script of pyproject.toml, the function in that file to call."""


def declared_entries(files: Mapping[str, bytes]) -> list[Declared]:
    """Gives the existing files named by the first kind of build file that names any."""
    by_depth = sorted(
        (path for path in files if "node_modules/" not in path), key=lambda path: path.count("/")
    )
    for name, read in _READERS.items():
        path = next((path for path in by_depth if posixpath.basename(path) == name), None)
        if path and len(files[path]) <= _MAX_BYTES:
            with contextlib.suppress(*_ODD_CONTENT):  # a bot can do without a sound build file
                if found := list(read(decode_text(files[path], SERBIAN), posixpath.dirname(path), files)):
                    return list(dict.fromkeys(found))
    return []


def _package_json(text: str, folder: str, files: Mapping[str, bytes]) -> Iterator[Declared]:
    package = json.loads(text)
    started = re.findall(r"[^\s\"']+", package.get("scripts", {}).get("start", "")[:1000])
    commands = package.get("bin", {})
    commands = [commands] if isinstance(commands, str) else list(commands.values())
    # What `npm start` runs comes last on its line, after any module that an option loads.
    for name in (*reversed(started), package.get("main", ""), *commands[:_MAX_DECLARED_ENTRIES]):
        base = posixpath.normpath(posixpath.join(folder, name))
        typed = re.sub(r"js$", "ts", base)
        in_source = re.sub(r"(^|/)(?:build|dist|out)/(?:src/)?", r"\1src/", typed, count=1)
        for path in (typed, base, in_source, f"{base}.js", f"{base}/index.js"):
            if name and path in files and path.endswith(("js", "ts")):
                yield Declared(path)
                return


def _pyproject(text: str, folder: str, files: Mapping[str, bytes]) -> Iterator[Declared]:
    settings = tomllib.loads(text)
    scripts = settings.get("project", {}).get("scripts") or settings["tool"]["poetry"]["scripts"]
    for script in list(scripts.values())[:_MAX_DECLARED_ENTRIES]:
        if named := re.fullmatch(r"([\w.]+):([\w.]+)", script.strip()):
            for root in (folder, posixpath.join(folder, "src")):
                base = posixpath.join(root, named[1].replace(".", "/"))
                yield from (
                    Declared(path, named[2])
                    for path in (f"{base}.py", f"{base}/__init__.py")
                    if path in files
                )


def _main_class(text: str, folder: str, files: Mapping[str, bytes]) -> Iterator[Declared]:
    for name in re.findall(r"(?i)main-?class(?:Name|\.set)?[\s>=:('\"]{1,40}(\w[\w.]*)", text)[
        :_MAX_DECLARED_ENTRIES
    ]:
        ending = f"/{name.replace('.', '/')}.java"
        yield from (Declared(path) for path in files if f"/{path}".endswith(ending))


def _cmake(text: str, folder: str, files: Mapping[str, bytes]) -> Iterator[Declared]:
    for arguments in re.findall(r"(?im)^[ \t]*add_executable[ \t]*\(([^()]*)\)", text):
        paths = (posixpath.normpath(posixpath.join(folder, name.strip('"'))) for name in arguments.split())
        yield from (Declared(path) for path in paths if path in files)


def _cargo(text: str, folder: str, files: Mapping[str, bytes]) -> Iterator[Declared]:
    settings = tomllib.loads(text)
    listed = settings.get("bin", [])[:_MAX_DECLARED_ENTRIES]
    programs = {each["name"]: each["path"] for each in listed if "path" in each}
    names = ["src/main.rs", *programs.values()]
    if chosen := settings["package"].get("default-run"):
        names = (
            [programs[chosen]]
            if chosen in programs
            else [f"src/bin/{chosen}.rs", f"src/bin/{chosen}/main.rs"]
        )
    paths = (posixpath.normpath(posixpath.join(folder, name)) for name in names)
    yield from (Declared(path) for path in paths if path in files)


_READERS: dict[str, Callable[[str, str, Mapping[str, bytes]], Iterator[Declared]]] = {
    "package.json": _package_json,
    "pyproject.toml": _pyproject,
    "pom.xml": _main_class,
    "build.gradle": _main_class,
    "build.gradle.kts": _main_class,
    "CMakeLists.txt": _cmake,
    "Cargo.toml": _cargo,
}
