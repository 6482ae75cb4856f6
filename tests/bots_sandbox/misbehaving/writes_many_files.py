import os
import time
from pathlib import Path

VERDICT = "output"


def attempt(canary):
    for number in range(50):
        Path(os.environ["TMPDIR"], str(number)).touch()
    time.sleep(0.05)
    return True
