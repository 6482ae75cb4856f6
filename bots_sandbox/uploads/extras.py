"""Recognises the parts of a project that are not its program: tests, tool files, environments and builds."""

import json
import posixpath
import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from bots_sandbox.languages.base import BUILT, folders_above
from bots_sandbox.languages.rust import CHECKSUMS

SUBMITTED = ".tablic.json"
"""The file in which `tablic submit` remembers a folder's league and bot name."""
CLUTTER = frozenset(
    {"__macosx", "__pycache__", ".git", ".hg", ".svn", ".idea", ".vscode", ".venv", "venv", ".mypy_cache"}
    | {".ruff_cache", ".pytest_cache", ".ipynb_checkpoints", ".ds_store", "thumbs.db", "desktop.ini"}
    | {".bin", ".gradle", ".vs", ".history", BUILT, SUBMITTED}
)
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
NODE_LOCK = "node_modules/.package-lock.json"
TEST_FRAMEWORKS = re.compile(
    rb"^(?:import (?:static )?org\.(?:junit|testng)\b|#include [<\"](?:gtest/|gmock/|catch2/|boost/test/)"
    rb"|using (?:Xunit|NUnit\.Framework|Microsoft\.VisualStudio\.TestTools\.UnitTesting);)",
    re.MULTILINE,
)

_MAX_LIBRARIES, _MAX_VENDORED = 50, 200
_MAX_RECORD_BYTES = 300_000
_TEST_FOLDERS = ("test", "tests", "__tests__")
_TEST_FILE = re.compile(
    r"(?:tests?|test_.*|.*_tests?|conftest)\.(?:py|c|cc|cpp|cxx)|.*\.(?:test|spec)\.[cm]?[jt]s|.*Tests?\.java"
    r"|.*_test\.go"
)
_TOOL_FOLDER = re.compile(r"\..*|.*\.egg-info|CMakeFiles|nbproject")
_TEST_PROJECT = re.compile(rb"Microsoft\.NET\.Test\.Sdk|MSTest\.Sdk|<IsTestProject>true|\"xunit")
_TOOL_FILE = re.compile(
    r"(?:.*\.config|\..*rc|karma\.conf|[Gg]ulpfile|Gruntfile)\.[cm]?[jt]s"
    r"|(?:setup|noxfile)\.py|(?:gradlew|mvnw)(?:\.bat|\.cmd)?|.*\.(?:code|sublime)-workspace"
    r"|.*\.(?:csproj\.user|tsbuildinfo)"
)
# The output folders that each build tool creates beside its build file.
_OUTPUT = {
    "pom.xml": ("target",),
    **dict.fromkeys(("build.gradle", "build.gradle.kts"), ("build", "bin", "out", "gradle")),
    **dict.fromkeys(("settings.gradle", "settings.gradle.kts"), ("build", "gradle")),
    **dict.fromkeys(("pyproject.toml", "setup.py"), ("build", "dist")),
}
# Their names are everyday words in a bot, so only a path into one keeps it.
_OUTPUT_AND_SAMPLES = {
    "Cargo.toml": ("target", "benches", "examples"),
    "go.mod": ("testdata",),
    "tsconfig.json": ("build", "dist", "out"),
    ".csproj": ("bin", "obj"),
}


class Extra(NamedTuple):
    """A file, or a folder with a final slash, that is left out unless the program turns out to use it."""

    path: str
    is_test: bool = False
    packages: tuple[str, ...] = ()
    """The names of Node's development packages, which are kept or left out together."""
    is_used_only_by_path: bool = False

    def without_folders(self) -> "Extra":
        """Returns a copy without the parent folders, which `is_used_by` ignores.

        It makes a good cache key.
        """
        return self._replace(path=self.path[self.path.rstrip("/").rfind("/") + 1 :])

    def is_used_by(self, sources: bytes) -> bool:
        name = posixpath.basename(self.path.rstrip("/"))
        if self.packages:
            return not set(_imported_packages(sources)).isdisjoint(self.packages)
        # Each pattern starts with the literal name, which makes the search many times faster.
        if not self.path.endswith("/"):
            return _has(sources, posixpath.splitext(name)[0], r"%(name)s(?<!\w%(name)s)(?!\w)")
        if self.is_used_only_by_path:
            return _has(sources, name, r"""%(name)s(?<=["'/]%(name)s)/""")
        imported = r"(?:from|import) (?:[\w.]{0,200}\.)?%(name)s\b"
        in_a_path = r"""%(name)s(?<=["'/\\]%(name)s)(?:[/\\]|["'] ?[,/])"""
        return _has(sources, name, in_a_path) or (name.isidentifier() and _has(sources, name, imported))


def is_clutter(name: str) -> bool:
    return name.lower() in CLUTTER or name.startswith("._")


def is_test(path: str) -> bool:
    *folders, name = path.split("/")
    return _TEST_FILE.fullmatch(name) is not None or any(each.lower() in _TEST_FOLDERS for each in folders)


def installed_by_pip(paths: Iterable[str], read: Callable[[str], bytes]) -> set[str]:
    """Lists the files of the libraries that `pip install --target` put among a bot's own."""
    installed = set()
    for record in [path for path in paths if path.endswith(".dist-info/RECORD")][:_MAX_LIBRARIES]:
        folder = posixpath.dirname(posixpath.dirname(record))
        lines = read(record)[:_MAX_RECORD_BYTES].decode(errors="replace").splitlines()
        installed |= {posixpath.join(folder, line.partition(",")[0]) for line in lines}
    return installed


def vendored(paths: Collection[str]) -> set[str]:
    """Lists the files of the libraries that `cargo vendor` or `go mod vendor` copied."""
    marks = [path for path in paths if path.endswith((f"/{CHECKSUMS}", "vendor/modules.txt"))]
    folders = tuple(posixpath.dirname(mark) + "/" for mark in marks[:_MAX_VENDORED])
    return {path for path in paths if path.startswith(folders)}


class Extras:
    """Tells which of a project's paths are extras. `read` returns a small file's content."""

    def __init__(self, paths: Collection[str], read: Callable[[str], bytes]) -> None:
        self._folders: dict[str, Extra] = {}
        for path in paths:
            name = path.rpartition("/")[2]
            folder = path.removesuffix(name)
            for output in _OUTPUT.get(name, ()):
                self._folders[f"{folder}{output}/"] = Extra(f"{folder}{output}/")
            for output in _OUTPUT_AND_SAMPLES.get(".csproj" if name.endswith(".csproj") else name, ()):
                if "node_modules/" not in folder:
                    self._folders[f"{folder}{output}/"] = Extra(
                        f"{folder}{output}/", is_used_only_by_path=True
                    )
            if name == "CMakeCache.txt" and folder and f"{folder}CMakeLists.txt" not in paths:
                self._folders[folder] = Extra(folder)
        for path in [path for path in paths if path.endswith(".csproj") and "/" in path][:_MAX_LIBRARIES]:
            if _TEST_PROJECT.search(read(path)):
                folder = folders_above(path)[0]
                self._folders[folder] = Extra(folder, is_test=True, is_used_only_by_path=True)
        crates = [path.removesuffix(CHECKSUMS) for path in paths if path.endswith(f"/{CHECKSUMS}")]
        self._crates_tests = tuple(
            f"{crate}{name}/" for crate in crates[:_MAX_VENDORED] for name in ("tests", "benches")
        )
        self._vendored = vendored(paths)
        if NODE_LOCK in paths:
            folders = _development_packages(read(NODE_LOCK))
            names = tuple(folder.removeprefix("node_modules/") for folder in folders)
            extra = Extra("node_modules/ (devDependencies)", packages=names)
            self._folders |= {f"{folder}/": extra for folder in folders}
        self._installed = installed_by_pip(paths, read)
        self._by_folder: dict[str, Extra | None] = {"": None}

    def holding(self, path: str) -> Extra | None:
        """Finds the extra that a file is or lies in. None means that it belongs to the program."""
        if path in self._installed:
            return None
        if path in self._vendored:
            is_for_tests = path.startswith(self._crates_tests)
            return Extra("vendor/ (tests and benches)") if is_for_tests else None
        name = path.rpartition("/")[2]
        extra = self._holding_folder(path.removesuffix(name))
        if extra or "node_modules/" in path:
            return extra
        if _TEST_FILE.fullmatch(name):
            return Extra(path, is_test=True)
        return Extra(path) if _TOOL_FILE.fullmatch(name) else None

    def _holding_folder(self, folder: str) -> Extra | None:
        if folder not in self._by_folder:
            found, above = None, ""
            for name in folder.split("/")[:-1]:
                # Inside an installed package, and in a Java package's name, "test" means nothing.
                is_ordinary = "node_modules/" not in above and "main/" not in above
                above += f"{name}/"
                found = self._folders.get(above)
                if not found and is_ordinary and name.lower() in _TEST_FOLDERS:
                    found = Extra(above, is_test=True)
                if not found and is_ordinary and _TOOL_FOLDER.fullmatch(name):
                    found = Extra(above)
                if found:
                    break
            self._by_folder[folder] = found
        return self._by_folder[folder]


def _has(sources: bytes, name: str, pattern: str) -> bool:
    filled = (pattern % {"name": re.escape(name)}).encode()
    return name.encode() in sources and re.search(filled, sources) is not None


def _imported_packages(sources: bytes) -> list[str]:
    found = re.findall(rb"""(?:require\(|from |import[( ])["']((?:@[\w.-]+/)?[\w.-]+)""", sources)
    return [name.decode() for name in found]


def _development_packages(lock: bytes) -> list[str]:
    """Lists the folders that npm's own record marks as needed only for development."""
    try:
        return [folder for folder, package in json.loads(lock)["packages"].items() if package.get("dev")]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return []
