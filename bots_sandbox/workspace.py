"""The folders of one run: fresh copies of the program's files, and an empty scratch folder."""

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


class Workspace:
    def __init__(self, parent: Path | None = None) -> None:
        self.root = Path(tempfile.mkdtemp(prefix=PREFIX, dir=parent)).resolve()
        # The program's user may pass through the root but not list it, so the name can't be learnt.
        inner = self.root / os.urandom(8).hex()
        self.folders = Folders(inner / "bot", inner / "lib", inner / "scratch")
        self.program, self.library, self.scratch = self.folders
        for folder in (inner, *self.folders):
            _make_folder(folder)

    def fill(self, folder: Path, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            path = folder / name
            _make_folder(path.parent)
            path.write_bytes(content)
            path.chmod(0o644)

    def remove(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir()
        folder.chmod(0o755)  # whatever the umask, since the program may run as another user
