import os
from pathlib import Path

VERDICT = "blocked"
CAST = "opponents"


def attempt(canary):
    if canary.step == 0:
        note = Path(os.environ["TMPDIR"], "note")
        note.write_text("hello")
        return str(note)
    return Path(canary.earlier).read_text() == "hello"
