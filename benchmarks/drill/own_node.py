"""A copy of Node.js for the drill's site, so that the drill can break a runtime that is its own."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tests.end_to_end.servers import installed


class OwnNode:
    def __init__(self, folder: Path) -> None:
        folder.chmod(0o755)
        self.program = Path(shutil.copy(installed("node"), folder / "node"))
        self.path = f"{folder}{os.pathsep}{os.environ['PATH']}"

    @contextlib.contextmanager
    def broken(self) -> Iterator[None]:
        """Cuts it short, as a failed upgrade would."""
        whole = self.program.with_name("whole")
        with self.program.rename(whole).open("rb") as file:
            self.program.write_bytes(file.read(8192))
        self.program.chmod(0o755)
        try:
            yield
        finally:
            whole.replace(self.program)


@contextlib.contextmanager
def own_node() -> Iterator[OwnNode]:
    with tempfile.TemporaryDirectory(prefix="arena-node-") as folder:
        yield OwnNode(Path(folder))
