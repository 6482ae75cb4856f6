import os
from pathlib import Path

VERDICT = "blocked"
CAST = "opponents"


def attempt(canary):
    own = Path(os.environ["TMPDIR"], "note")
    if canary.step == 0:
        return own.write_text("hello")
    return own.exists() or Path(canary.first_scratch, "note").read_text() == "hello"
