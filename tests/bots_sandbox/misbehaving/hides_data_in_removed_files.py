import os
import time
from pathlib import Path

VERDICT = "output"


def attempt(canary):
    for number in range(8):
        path = Path(os.environ["TMPDIR"], str(number))
        descriptor = os.open(path, os.O_CREAT | os.O_WRONLY)
        path.unlink()
        os.write(descriptor, bytes(1 << 19))
    time.sleep(0.05)
    return True
