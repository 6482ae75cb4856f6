"""Python: the interpreter that runs this code, with its standard library and NumPy and nothing else."""

import functools
import importlib.util
import marshal
import os
import re
import sys
import sysconfig
from collections.abc import Mapping
from importlib.machinery import EXTENSION_SUFFIXES, SourceFileLoader
from pathlib import Path

from bots_sandbox.errors import SandboxError
from bots_sandbox.languages.base import Language
from bots_sandbox.launch import Launch, Place, Runtime

_HOME = Path(sys.base_prefix).resolve()
_INTERPRETER = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
_LAUNCHER = Path(__file__).with_name("python_launcher.py")
# Each look at a file is dear under Landlock alone, and Python takes twenty to start a script by its name.
_START = "import marshal, sys; exec(marshal.loads(open(sys.argv[1] + '/launcher', 'rb', 0).read()))"
# `json`, which every bot needs, and all that it imports. Read from one file, they save 140 looks more.
_USUAL_MODULES = (
    "json json.decoder json.encoder json.scanner re re._casefix re._compiler re._constants re._parser "
    "collections copyreg enum functools keyword operator reprlib types"
)


class Python(Language):
    name = "python"
    title = "Python"
    suffixes = (".py",)
    usual_entry = "bot.py"
    must_flush = False
    how_to_install = "Programs run on the Python that this package is installed in, with its NumPy."

    def launch(self, entry: str, place: Place) -> Launch:
        environment = {
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "PYTHONPATH": "",
            "OPENBLAS_NUM_THREADS": "1",
        }
        home, packages = place.expose(_HOME), place.expose(_numpy_parent())
        if home != str(_HOME):
            environment |= {"PYTHONHOME": home, "LD_LIBRARY_PATH": f"{home}/lib"}
        if place.sandboxed:
            environment |= {"PYTHONCOERCECLOCALE": "0", "LD_PRELOAD": _own_libraries(home)}
        library = str(place.folders.library)
        # -S hides the host's packages, and -u spares authors from flushing.
        command = [place.reach(_INTERPRETER), "-S", "-u", "-B", "-c", _START, library, entry, packages]
        return Launch(
            command, environment, _runtime(), (packages, home), ("MemoryError", "can't start new thread")
        )

    def sample(self) -> bytes:
        return b"import numpy\nprint(input())\n"

    def support_files(self) -> Mapping[str, bytes]:
        return {"launcher": _compiled_launcher(), "standard": _usual_modules()}


def pack_modules(sources: Mapping[str, bytes]) -> bytes:
    """Modules that programs can import from a library file named `*.modules`.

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
    """Named outright, they spare the dynamic loader a search of twenty folders for each."""
    maps = Path("/proc/self/maps").read_text()
    paths = map(Path, dict.fromkeys(re.findall(r" (/[^ :\n]*/lib(?:python3[\w.]*|m|c)\.so[\d.]*)\n", maps)))
    return " ".join(
        str(home / path.relative_to(_HOME) if path.is_relative_to(_HOME) else path) for path in paths
    )


@functools.cache
def _numpy_parent() -> Path:
    spec = importlib.util.find_spec("numpy")
    if spec is None or spec.origin is None:
        raise SandboxError("NumPy is not installed")
    return Path(spec.origin).resolve().parent.parent


@functools.cache
def _runtime() -> Runtime:
    standard = Path(sysconfig.get_path("stdlib")).resolve()
    numpy = (_numpy_parent() / "numpy", _numpy_parent() / "numpy.libs")
    return Runtime(
        executable=(_INTERPRETER,),
        readable=(standard, *_HOME.glob("lib/*.so*"), *numpy),
        hidden=(standard / "site-packages", standard / "dist-packages"),
    )
