"""The first code in a Python program's process: `python_launcher.py ENTRY NUMPY_PARENT`.

It imports next to nothing, since its start-up is paid for every run.
"""

import builtins
import marshal
import os
import sys


class NumpyFinder:
    """Finds NumPy without showing the packages that are installed beside it."""

    def __init__(self, parent: str) -> None:
        self.parent = parent

    def find_spec(self, name: str, path: object, target: object = None) -> object:
        if name != "numpy":
            return None
        from importlib.util import spec_from_file_location

        return spec_from_file_location(name, os.path.join(self.parent, name, "__init__.py"))


class PackedModules:
    """Finds and loads what `pack_modules` made."""

    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self.modules: dict[str, tuple[bool, bytes]] = marshal.loads(file.read())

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
    entry, numpy_parent = sys.argv[1:]
    library = sys.path.pop(0) if not sys.flags.safe_path else os.path.dirname(__file__)
    sys.path[:0] = [os.path.dirname(os.path.abspath(entry))]
    packed = [PackedModules(f"{library}/{name}") for name in os.listdir(library) if name.endswith(".modules")]
    sys.meta_path += [*packed, NumpyFinder(numpy_parent)]  # type: ignore[list-item]
    sys.argv = [entry]
    vars(builtins).update(exit=sys.exit, quit=sys.exit)  # the `site` module would have added these

    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = os.path.abspath(entry)
    with open(entry, "rb") as file:
        source = file.read()
    try:
        exec(compile(source, entry, "exec"), vars(module))
    except Exception as error:
        own_frames = error.__traceback__.tb_next if error.__traceback__ else None
        sys.excepthook(type(error), error.with_traceback(own_frames), own_frames)
        sys.exit(1)


if __name__ == "__main__":
    main()
