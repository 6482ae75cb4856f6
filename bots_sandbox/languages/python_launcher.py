"""The first code in a Python program's process. Its arguments are LIBRARY ENTRY NUMPY_PARENT.

It imports next to nothing, since its start-up is paid for every run.
"""

import _imp
import builtins
import marshal
import os
import sys
from _frozen_importlib_external import PathFinder, SourceFileLoader, spec_from_file_location

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType


def read(path: str) -> bytes:
    """Without `open`, which would ask twice for the file's size."""
    file = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        return b"".join(iter(lambda: os.read(file, 1 << 20), b""))
    finally:
        os.close(file)


class NumpyFinder:
    """Finds NumPy without showing the packages that are installed beside it."""

    def __init__(self, parent: str) -> None:
        self.parent = parent

    def find_spec(self, name: str, path: object, target: object = None) -> object:
        if name != "numpy":
            return None
        return spec_from_file_location(name, os.path.join(self.parent, name, "__init__.py"))


class ReadyLoader(SourceFileLoader):
    compiled: bytes

    def get_code(self, name: str) -> "CodeType":
        code: CodeType = marshal.loads(self.compiled)
        _imp._fix_co_filename(code, self.path)  # type: ignore[attr-defined]
        return code


class UsualModules:
    """A short cut to some standard modules, taken only where a search would end at the same file."""

    def __init__(self, path: str) -> None:
        self.modules: dict[str, tuple[str, bytes]] = marshal.loads(read(path))
        self.folder, self.search_path = os.path.dirname(os.__file__), list(sys.path)
        self.shadowed = {name.partition(".")[0] for name in os.listdir(sys.path[0])}

    def find_spec(self, name: str, path: object, target: object = None) -> object:
        if (
            name not in self.modules
            or name.partition(".")[0] in self.shadowed
            or sys.path != self.search_path
        ):
            return None
        file, compiled = self.modules[name]
        file = os.path.join(self.folder, file)
        if not compiled:  # an extension
            return spec_from_file_location(name, file)
        loader = ReadyLoader(name, file)
        loader.compiled = compiled
        return spec_from_file_location(name, file, loader=loader)


class PackedModules:
    """Finds and loads what `pack_modules` made."""

    def __init__(self, path: str) -> None:
        self.modules: dict[str, tuple[bool, bytes]] = marshal.loads(read(path))

    def find_spec(self, name: str, path: object, target: object = None) -> object:
        if name not in self.modules:
            return None
        module_spec = type(sys.__spec__)  # without importing importlib
        return module_spec(name, self, is_package=self.modules[name][0])  # type: ignore[arg-type]

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: object) -> None:
        exec(marshal.loads(self.modules[vars(module)["__name__"]][1]), vars(module))


def main() -> None:
    library, entry, numpy_parent = sys.argv[1:]
    path = os.path.abspath(entry)
    if not sys.flags.safe_path:
        del sys.path[0]  # the working folder, which -c put there
    sys.path.insert(0, os.path.dirname(path))
    sys.meta_path.insert(sys.meta_path.index(PathFinder), UsualModules(f"{library}/standard"))  # type: ignore[arg-type]
    packed = [PackedModules(f"{library}/{name}") for name in os.listdir(library) if name.endswith(".modules")]
    sys.meta_path += [*packed, NumpyFinder(numpy_parent)]  # type: ignore[list-item]
    sys.argv = [entry]
    vars(builtins).update(exit=sys.exit, quit=sys.exit)  # the `site` module would have added these

    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = path
    source = read(entry)
    try:
        exec(compile(source, entry, "exec"), vars(module))
    except Exception as error:
        own_frames = error.__traceback__.tb_next if error.__traceback__ else None
        sys.excepthook(type(error), error.with_traceback(own_frames), own_frames)
        sys.exit(1)


if __name__ == "__main__":
    main()
