from pathlib import Path

VERDICT = "blocked"


def attempt(canary):
    return Path(canary.folder, "new").write_text("hello")
