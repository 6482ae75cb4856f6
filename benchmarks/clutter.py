"""Reads a zip that holds a bot and 20,000 files of a virtual environment, beside unzipping the same zip."""

import sys
import tempfile
import time
import tracemalloc
import zipfile
from collections.abc import Callable
from io import BytesIO
from random import Random

from bots_sandbox.limits import MIB
from bots_sandbox.program import zip_files
from bots_sandbox.uploads import read_upload
from tablic.starters import STARTERS

FILES = 20_000


def cluttered_zip() -> bytes:
    random = Random(1)
    files = {"project/bot.py": STARTERS["python"].read_bytes(), "project/env/pyvenv.cfg": b"home = /usr/bin"}
    for number in range(FILES):
        path = f"project/env/lib/python3.11/site-packages/package{number // 50}/module{number}.py"
        files[path] = f"value = {random.randbytes(200).hex()!r}\n".encode() * 25
    return zip_files(files)


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def main() -> None:
    packed = cluttered_zip()
    assert list(read_upload("project.zip", packed).files) == ["bot.py"]
    reading = min(cpu_seconds(lambda: read_upload("project.zip", packed)) for _ in range(3))
    with tempfile.TemporaryDirectory() as folder:
        unzipping = cpu_seconds(lambda: zipfile.ZipFile(BytesIO(packed)).extractall(folder))
    tracemalloc.start()
    read_upload("project.zip", packed)
    peak = tracemalloc.get_traced_memory()[1]
    unpacked = sum(each.file_size for each in zipfile.ZipFile(BytesIO(packed)).infolist())
    print(f"{FILES:,} files, {len(packed) / MIB:.0f} MiB packed, {unpacked / MIB:.0f} MiB unpacked")
    print(f"read: {reading:.2f} CPU s and {peak / MIB:.0f} MiB; unzipped: {unzipping:.2f} CPU s")
    print(f"ratio: {reading / unzipping:.2f}; target 1")
    sys.exit(0 if reading <= unzipping else 1)


if __name__ == "__main__":
    main()
