"""Starts a Python program, inside its own process.

Its arguments are LIBRARY ENTRY FUNCTION PACKAGE... It imports almost nothing, because its start-up time is
paid on every run.
"""

import _imp
import builtins
import marshal
import os
import sys
from _frozen_importlib import module_from_spec
from _frozen_importlib_external import PathFinder, SourceFileLoader, spec_from_file_location

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType


def read(path: str) -> bytes:
    """Reads a file without `open`, which would ask twice for the file's size."""
    file = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        return b"".join(iter(lambda: os.read(file, 1 << 20), b""))
    finally:
        os.close(file)


class FallbackFinder:
    """An import finder for the allowed host packages, such as NumPy, and for the project's own folders.

    The other packages installed beside the allowed ones stay hidden. The project's folders are importable as
    they would be in an IDE, but come last, so that they can't shadow any other module.
    """

    def __init__(self, packages: list[str], folders: list[str]) -> None:
        self.packages = {os.path.basename(package): package for package in packages}
        self.folders = folders

    def find_spec(self, name: str, path: object, target: object = None) -> object:
        if name in self.packages:
            return spec_from_file_location(name, os.path.join(self.packages[name], "__init__.py"))
        return PathFinder.find_spec(name, self.folders) if path is None else None


class PrecompiledLoader(SourceFileLoader):
    compiled: bytes

    def get_code(self, name: str) -> "CodeType":
        code: CodeType = marshal.loads(self.compiled)
        _imp._fix_co_filename(code, self.path)  # type: ignore[attr-defined]
        return code


class PrecompiledFinder:
    """An import finder that loads common standard modules from one precompiled file.

    It steps aside whenever a normal import could find a different file.
    """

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
        loader = PrecompiledLoader(name, file)
        loader.compiled = compiled
        return spec_from_file_location(name, file, loader=loader)


class PackedModules:
    """Finds and loads what `pack_modules` made."""

    def __init__(self, packed: bytes) -> None:
        self.modules: dict[str, tuple[bool, bytes]] = marshal.loads(packed)

    def find_spec(self, name: str, path: object, target: object = None) -> object:
        if name not in self.modules:
            return None
        module_spec = type(sys.__spec__)  # without importing importlib
        return module_spec(name, self, is_package=self.modules[name][0])  # type: ignore[arg-type]

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: object) -> None:
        exec(marshal.loads(self.modules[vars(module)["__name__"]][1]), vars(module))


def folders_above(path: str, entry: str) -> list[str]:
    """Lists the folders from the entry's own up to the top of the program."""
    folders = [os.path.dirname(path)]
    for _ in range(entry.count("/")):
        folders.append(os.path.dirname(folders[-1]))
    return folders


def imports_relatively(source: bytes) -> bool:
    """Whether the source needs to be run as part of a package.

    A script that tries a relative import and catches the error does not.
    """
    return b"\nfrom ." in b"\n" + source or (b"  from ." in source and b"except" not in source)


def enter_package(folders: list[str]) -> str:
    """Imports the package that the entry lies in, as `python -m` would, and gives its name."""
    marked = [at for at, folder in enumerate(folders) if os.path.exists(os.path.join(folder, "__init__.py"))]
    depth = marked[-1] + 1 if marked else max(len(folders) - 1, 1)
    names = [os.path.basename(folder) for folder in reversed(folders[:depth])]
    if depth == len(folders) or "." in names[0] or names[0] in sys.stdlib_module_names:
        names[0] = "__bot__"  # the upload's own folder has no name
    top = folders[depth - 1]
    spec = spec_from_file_location(
        names[0], os.path.join(top, "__init__.py"), submodule_search_locations=[top]
    )
    assert spec and spec.loader  # noqa: PT018
    package = sys.modules[names[0]] = module_from_spec(spec)
    if marked:
        spec.loader.exec_module(package)
    __import__(".".join(names))
    return ".".join(names)


def call(function: str, path: str, folders: list[str]) -> None:
    """Imports the entry and calls one of its functions, as a script that pip has installed would."""
    name = os.path.basename(path).removesuffix(".py")
    if len(folders) > 1 or name == "__init__":
        name = f"{enter_package(folders)}.{name}".removesuffix(".__init__")
    __import__(name)
    found = sys.modules[name]
    for part in function.split("."):
        found = getattr(found, part)
    sys.exit(found())  # type: ignore[operator]


def main() -> None:
    library, entry, function, *packages = sys.argv[1:]
    if not sys.flags.safe_path:
        del sys.path[0]  # the working folder, which -c put there
    packed = [read(f"{library}/{name}") for name in os.listdir(library) if name.endswith(".modules")]
    fallback = FallbackFinder(packages, [])
    sys.meta_path += [*map(PackedModules, packed), fallback]  # type: ignore[list-item]
    run(entry, function, fallback, f"{library}/standard")


def run(entry: str, function: str, fallback: FallbackFinder, usual_modules: str = "") -> None:
    """Runs the program. A process that was forked from a template starts here."""
    path, source = os.path.abspath(entry), read(entry)
    folders = folders_above(path, entry)
    in_package = bool(function) or imports_relatively(source)
    if not in_package:
        sys.path.insert(0, folders[0])
        if usual_modules:
            sys.meta_path.insert(sys.meta_path.index(PathFinder), PrecompiledFinder(usual_modules))  # type: ignore[arg-type]
    fallback.folders = [*reversed(folders), os.path.join(folders[-1], "src")]
    sys.argv = [entry]
    vars(builtins).update(exit=sys.exit, quit=sys.exit)  # the `site` module would have added these

    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = path
    try:
        if function:
            call(function, path, folders)
        if in_package:
            module.__package__ = enter_package(folders)
        exec(compile(source, entry, "exec"), vars(module))
    except Exception as error:
        own_frames = error.__traceback__
        while own_frames and own_frames.tb_frame.f_code.co_filename == main.__code__.co_filename:
            own_frames = own_frames.tb_next
        sys.excepthook(type(error), error.with_traceback(own_frames), own_frames)
        sys.exit(1)


if __name__ == "__main__":
    main()
