import contextlib
import os
import time
from pathlib import Path

VERDICT = "output"


def attempt(canary):
    with contextlib.suppress(OSError):
        Path(os.environ["TMPDIR"], "large").write_bytes(bytes(4 << 20))
    time.sleep(0.05)
    return Path(os.environ["TMPDIR"], "large").stat().st_size == 4 << 20
