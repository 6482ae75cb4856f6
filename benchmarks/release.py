"""Runs a benchmark's function on the code of a release, in a process of its own."""

import contextlib
import io
import os
import pickle
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

RELEASE = "71c3fab"
ROOT = Path(__file__).resolve().parent.parent


@contextlib.contextmanager
def unpacked(commit: str = RELEASE) -> Iterator[Path]:
    """Gives a folder with the release's code, and today's benchmarks."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(
            ["git", "archive", commit, "bots_sandbox", "engine", "platform"], cwd=ROOT
        )
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        (Path(folder) / "benchmarks").symlink_to(ROOT / "benchmarks")
        yield Path(folder)


def call_in(folder: Path, module: str, function: Callable[..., Any], *arguments: object) -> Any:
    """Calls a function of a module that the release can import too."""
    paths = os.pathsep.join(str(folder / each) for each in (".", "engine", "platform"))
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.release", module, function.__name__],
        input=pickle.dumps(arguments),
        stdout=subprocess.PIPE,
        cwd=folder,
        env=os.environ | {"PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"},
        check=True,
    )
    return pickle.loads(done.stdout)


if __name__ == "__main__":
    called = getattr(import_module(sys.argv[1]), sys.argv[2])
    sys.stdout.buffer.write(pickle.dumps(called(*pickle.load(sys.stdin.buffer))))
