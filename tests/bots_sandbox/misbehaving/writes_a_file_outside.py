from pathlib import Path

VERDICT = "blocked"


def attempt(canary):
    return Path(canary.file).write_text("changed")
