"""Python: the interpreter that runs this code, with its standard library and NumPy and nothing else."""

import functools
import importlib.util
import marshal
import sys
import sysconfig
import zipfile
from collections.abc import Mapping
from pathlib import Path

from bots_sandbox.errors import SandboxError
from bots_sandbox.languages.base import Language
from bots_sandbox.launch import Launch, Place, Runtime
from bots_sandbox.program import zip_files

_HOME = Path(sys.base_prefix).resolve()
_INTERPRETER = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
_LAUNCHER = Path(__file__).with_name("python_launcher.py")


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
        launcher = str(place.folders.library / _LAUNCHER.name)
        # -S hides the host's packages, and -u spares authors from flushing.
        command = [place.reach(_INTERPRETER), "-S", "-u", "-B", launcher, entry, packages]
        return Launch(
            command, environment, _runtime(), (packages, home), ("MemoryError", "can't start new thread")
        )

    def sample(self) -> bytes:
        return b"import numpy\nprint(input())\n"

    def support_files(self) -> Mapping[str, bytes]:
        return {_LAUNCHER.name: _LAUNCHER.read_bytes()}


def pack_modules(sources: Mapping[str, bytes]) -> bytes:
    """A zip that programs can import from, compiled once here instead of at every start."""
    unchecked_header = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # PEP 552
    compiled = {
        f"{path}c": unchecked_header + marshal.dumps(compile(source, path, "exec", dont_inherit=True))
        for path, source in sources.items()
    }
    return zip_files({**sources, **compiled}, zipfile.ZIP_STORED)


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
