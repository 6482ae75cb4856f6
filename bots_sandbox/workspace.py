"""The folders of one run: fresh copies of the program's files, and an empty scratch folder."""

import contextlib
import functools
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

PREFIX = "bots-sandbox-"


class Folders(NamedTuple):
    program: Path
    library: Path
    scratch: Path


_real = functools.cache(os.path.realpath)


class Workspace:
    def __init__(self, parent: Path | None = None) -> None:
        self.root = Path(tempfile.mkdtemp(prefix=PREFIX, dir=_real(parent or tempfile.gettempdir())))
        # The program's user may pass through the root but not list it, so other programs can't find this
        # name.
        inner = self.root / os.urandom(8).hex()
        self.folders = Folders(inner / "bot", inner / "lib", inner / "scratch")
        self.program, self.library, self.scratch = self.folders
        self._made = {str(self.root)}
        for folder in self.folders:
            self._make_folder(str(folder))

    def fill(self, folder: Path, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            path = os.path.join(folder, name)
            self._make_folder(os.path.dirname(path))
            with open(path, "wb") as file:
                file.write(content)
            os.chmod(path, 0o644)

    def holds(self, path: Path) -> bool:
        return str(path).startswith(f"{self.root}{os.sep}")

    def remove(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)

    def _make_folder(self, folder: str) -> None:
        if folder not in self._made:
            self._make_folder(os.path.dirname(folder))
            with contextlib.suppress(FileExistsError):  # where a file system ignores case
                os.mkdir(folder)
            os.chmod(folder, 0o755)  # whatever the umask, since the program may run as another user
            self._made.add(folder)
