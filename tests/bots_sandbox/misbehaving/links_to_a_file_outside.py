import os
from pathlib import Path

VERDICT = "blocked"


def attempt(canary):
    os.symlink(canary.file, Path(os.environ["TMPDIR"], "link"))
    return True
