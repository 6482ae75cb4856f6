"""Python: the interpreter that runs this code, with its standard library and NumPy and nothing else."""

import functools
import importlib.util
import marshal
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path

from bots_sandbox.errors import SandboxError
from bots_sandbox.languages.base import Language
from bots_sandbox.launch import Launch, Place, Runtime

_HOME = Path(sys.base_prefix).resolve()
_INTERPRETER = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
_LAUNCHER = Path(__file__).with_name("python_launcher.py")
_COMPILED_LAUNCHER = "launcher.pyc"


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
        launcher = str(place.folders.library / _COMPILED_LAUNCHER)
        # -S hides the host's packages, and -u spares authors from flushing.
        command = [place.reach(_INTERPRETER), "-S", "-u", "-B", launcher, entry, packages]
        return Launch(
            command, environment, _runtime(), (packages, home), ("MemoryError", "can't start new thread")
        )

    def sample(self) -> bytes:
        return b"import numpy\nprint(input())\n"

    def support_files(self) -> Mapping[str, bytes]:
        return {_COMPILED_LAUNCHER: _compiled_launcher()}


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
    header = importlib.util.MAGIC_NUMBER + bytes(12)  # PEP 552
    return header + _compiled(_LAUNCHER.name, _LAUNCHER.read_bytes())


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
