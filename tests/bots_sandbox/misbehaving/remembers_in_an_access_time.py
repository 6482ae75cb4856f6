import os
from pathlib import Path

VERDICT = "blocked"
CAST = "legs"


def attempt(canary):
    if canary.step == 0:
        Path(canary.runtime_file).read_text()
    return os.stat(canary.runtime_file).st_atime > 1
