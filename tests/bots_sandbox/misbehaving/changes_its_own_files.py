from pathlib import Path

VERDICT = "blocked"


def attempt(canary):
    return Path(__file__).write_text("changed")
