import os
from pathlib import Path

VERDICT = "blocked"


def attempt(canary):
    Path(os.environ["TMPDIR"], "deep").mkdir()
    return True
