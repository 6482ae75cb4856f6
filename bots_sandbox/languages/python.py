"""Python: the interpreter that runs this code, with its standard library and NumPy and nothing else."""

import functools
import importlib.util
import marshal
import sys
import sysconfig
import zipfile
from collections.abc import Mapping
from pathlib import Path

from bots_sandbox.languages.base import Expose, Language, Launch, Runtime
from bots_sandbox.program import zip_files
from bots_sandbox.workspace import Workspace

_HOME = Path(sys.base_prefix).resolve()
_INTERPRETER = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
_LAUNCHER = Path(__file__).with_name("python_launcher.py")


class Python(Language):
    name = "python"
    title = "Python"
    suffix = ".py"
    must_flush = False
    out_of_memory = "MemoryError"

    def launch(self, entry: str, workspace: Workspace, expose: Expose) -> Launch:
        environment = {
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "PYTHONPATH": "",
            "OPENBLAS_NUM_THREADS": "1",
        }
        interpreter, home = str(_INTERPRETER), expose(_HOME)
        if home != str(_HOME):
            interpreter = f"{expose(_INTERPRETER.parent)}/{_INTERPRETER.name}"
            environment |= {"PYTHONHOME": home, "LD_LIBRARY_PATH": f"{home}/lib"}
        # -S hides the host's packages, and -u spares authors from flushing.
        launcher = str(workspace.library / _LAUNCHER.name)
        return Launch([interpreter, "-S", "-u", "-B", launcher, entry, expose(_numpy_parent())], environment)

    def runtime(self) -> Runtime:
        return _runtime()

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
    assert spec is not None
    assert spec.origin is not None
    return Path(spec.origin).resolve().parent.parent


@functools.cache
def _runtime() -> Runtime:
    standard = Path(sysconfig.get_path("stdlib"))
    # Entry by entry, because the host's own packages may lie in the same folder.
    modules = [path for path in standard.iterdir() if path.name not in ("site-packages", "dist-packages")]
    shared_libraries = _HOME.glob("lib/*.so*")
    numpy = [_numpy_parent() / "numpy", _numpy_parent() / "numpy.libs"]
    return Runtime([_INTERPRETER], [*modules, *shared_libraries, *numpy], [standard])
