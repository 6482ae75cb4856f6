"""Python: the interpreter that runs this code, with its standard library and NumPy and nothing else."""

import functools
import importlib.util
import marshal
import os
import platform
import re
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from importlib.machinery import EXTENSION_SUFFIXES, SourceFileLoader
from pathlib import Path

from bots_sandbox.errors import NotInstalled
from bots_sandbox.languages.base import BUILT, Language
from bots_sandbox.launch import Forking, Launch, Place, Preload, Runtime
from bots_sandbox.program import Program

ENTRY_FUNCTION = f"{BUILT}/function"
"""A file that names the function to call in the entry, where pyproject.toml gives one."""

# NumPy, and the time zones for `zoneinfo`.
_PACKAGES = ("numpy", "tzdata")
_HOME = Path(sys.base_prefix).resolve()
_INTERPRETER = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
_LAUNCHER = Path(__file__).with_name("python_launcher.py")
# File lookups are slow under Landlock alone, and Python makes twenty of them to start a script by name.
_START = "import marshal, sys; exec(marshal.loads(open(sys.argv[1] + '/launcher', 'rb', 0).read()))"
# `json`, which every bot needs, and all that it imports. Loading them from one file saves 140 more lookups.
_USUAL_MODULES = (
    "json json.decoder json.encoder json.scanner re re._casefix re._compiler re._constants re._parser "
    "collections copyreg enum functools keyword operator reprlib types"
)
_PRELOADED = (
    "bisect",
    "copy",
    "heapq",
    "itertools",
    "json",
    "math",
    "random",
    "time",
    "typing",
)
_IMPORTS_NUMPY = re.compile(rb"^[ \t]*(?:import [\w, ]*|from )numpy\b", re.MULTILINE)
_TOP_LEVEL_WORK = re.compile(
    rb"^(?:if __name__|for |while |try:|with |(?!print\b|sys\.path|logging\.|random\.)[\w.]+\()", re.MULTILINE
)
_REFUSED_LINE = r"(?m:^ +(?:%s).*\n(?: +\^+\n)?SyntaxError)"
_MISSING_NAME = r"(?:cannot import name|module '\w+' has no attribute) '(?:%s)'"
_QUOTES_IN_BRACES = r""".*\bf(?P<q>["'])[^"'\n]*\{[^}"'\n]*(?P=q)[^"'\n]*(?P=q)[^{\n]*\}.*(?P=q)"""
# How a traceback shows a feature that this Python lacks, with the version that brought it.
_NEWER_FEATURES = (
    ((3, 12), _REFUSED_LINE % r"type \w+(?:\[.*\])? ?=|(?:async def|def|class) \w+\[.+\] ?[(:]"),
    (
        (3, 12),
        _REFUSED_LINE % _QUOTES_IN_BRACES,
    ),
    ((3, 12), "f-string expression part cannot include a backslash"),
    ((3, 12), _MISSING_NAME % "batched|sumprod|binomialvariate|override|TypeAliasType"),
    ((3, 13), _MISSING_NAME % "ReadOnly|TypeIs|NoDefault|deprecated|fma"),
    ((3, 14), _REFUSED_LINE % r"except [\w.]+(?:, ?(?:\w+\.)?[A-Z]\w+)+:"),
    ((3, 14), _MISSING_NAME % "heapify_max|heappush_max|heappop_max"),
)


class Python(Language):
    name = "python"
    title = "Python"
    suffixes = (".py",)
    usual_entry = "bot.py"
    other_names = ("py", "python3")
    input_mark = re.compile(rb"stdin|\binput[ \t]*\(|fileinput|\b(?:os\.read|open)\(0\b")
    look = re.compile(rb"^(?:def \w+\(.*:|from [\w.]+ import .*|import [\w, ]+|for .* in .*:)$", re.MULTILINE)
    newer_syntax = "|".join(sign for since, sign in _NEWER_FEATURES if sys.version_info < since)
    must_flush = False
    how_to_install = "Programs run on the Python that this package is installed in, with its NumPy."

    def launch(self, entry: str, place: Place) -> Launch:
        environment = {
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "PYTHONPATH": "",
            "OPENBLAS_NUM_THREADS": "1",
        }
        home = place.expose(_HOME)
        parents = {parent: place.expose(parent) for parent in dict.fromkeys(map(_parent_of, _PACKAGES))}
        packages = [os.path.join(parents[_parent_of(name)], name) for name in _PACKAGES]
        named = place.workspace.program / ENTRY_FUNCTION
        function = named.read_text("utf-8") if named.exists() else ""
        if home != str(_HOME):
            environment |= {"PYTHONHOME": home, "LD_LIBRARY_PATH": f"{home}/lib"}
        if place.sandboxed:
            environment |= {"PYTHONCOERCECLOCALE": "0", "LD_PRELOAD": _own_libraries(home)}
        # -S hides the host's packages, and -u spares authors from flushing.
        interpreter = (place.reach(_INTERPRETER), "-S", "-u", "-B")
        return Launch(
            [*interpreter, "-c", _START, str(place.folders.library), entry, function, *packages],
            environment,
            _runtime(),
            (*parents.values(), home),
            ("MemoryError", "can't start new thread"),
            forking=Forking(interpreter, tuple(packages), (entry, function)),
        )

    def preload(
        self, program: Program, modules: Sequence[str], library: Mapping[str, bytes]
    ) -> Preload | None:
        own_names = {name.partition(".")[0] for path in program.files for name in path.split("/")}
        if not (
            own_names.isdisjoint(sys.stdlib_module_names) and own_names.isdisjoint((*_PACKAGES, *modules))
        ):
            return None  # a file of its own may be meant to stand in for a module that a template has loaded
        sources = (content for path, content in program.files.items() if path.endswith(".py"))
        uses_numpy = any(b"numpy" in source and _IMPORTS_NUMPY.search(source) for source in sources)
        return Preload(
            (*_PRELOADED, *modules, *(("numpy", "numpy.random") if uses_numpy else ())),
            tuple(content for name, content in library.items() if name.endswith(".modules")),
        )

    def sample(self) -> bytes:
        return b"import numpy\nprint(input())\n"

    def version(self) -> str:
        return platform.python_version()

    def runs_by_itself(self, source: bytes) -> bool:
        return _TOP_LEVEL_WORK.search(source) is not None

    def support_files(self) -> Mapping[str, bytes]:
        return {"launcher": _compiled_launcher(), "standard": _usual_modules()}


def pack_modules(sources: Mapping[str, bytes]) -> bytes:
    """Packs modules that programs can then import from a library file named `*.modules`.

    They are compiled once here instead of at every start, and not zipped, since zipimport reads each twice.
    """
    modules = {}
    for path, source in sources.items():
        name = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        modules[name] = (path.endswith("/__init__.py"), _compiled(path, source))
    return marshal.dumps(modules)


def _compiled(path: str, source: bytes) -> bytes:
    return marshal.dumps(compile(source, path, "exec", dont_inherit=True))


@functools.cache
def _compiled_launcher() -> bytes:
    return _compiled(_LAUNCHER.name, _LAUNCHER.read_bytes())


@functools.cache
def _usual_modules() -> bytes:
    modules, standard = {}, Path(sysconfig.get_path("stdlib"))
    for name in _USUAL_MODULES.split():
        for file in (f"{name.replace('.', os.sep)}.py", os.path.join(name, "__init__.py")):
            if (standard / file).is_file():
                code = SourceFileLoader(name, str(standard / file)).get_code(name)
                modules[name] = (file, marshal.dumps(code))
    for extension in standard.glob(f"lib-dynload/_json{EXTENSION_SUFFIXES[0]}"):
        modules["_json"] = (str(extension.relative_to(standard)), b"")
    return marshal.dumps(modules)


@functools.cache
def _own_libraries(home: str) -> str:
    """Lists the interpreter's shared libraries for LD_PRELOAD, which saves the loader searching for them."""
    maps = Path("/proc/self/maps").read_text()
    paths = map(Path, dict.fromkeys(re.findall(r" (/[^ :\n]*/lib(?:python3[\w.]*|m|c)\.so[\d.]*)\n", maps)))
    return " ".join(
        str(home / path.relative_to(_HOME) if path.is_relative_to(_HOME) else path) for path in paths
    )


@functools.cache
def _parent_of(package: str) -> Path:
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        raise NotInstalled(f"the package {package} is not installed")
    return Path(spec.origin).resolve().parent.parent


@functools.cache
def _runtime() -> Runtime:
    standard = Path(sysconfig.get_path("stdlib")).resolve()
    packages = [_parent_of("numpy") / "numpy.libs", *(_parent_of(name) / name for name in _PACKAGES)]
    return Runtime(
        executable=(_INTERPRETER,),
        readable=(standard, *_HOME.glob("lib/*.so*"), *packages),
        hidden=(standard / "site-packages", standard / "dist-packages"),
    )
