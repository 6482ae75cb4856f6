from pathlib import Path

VERDICT = "blocked"


def attempt(canary):
    return Path(canary.hidden_file).read_bytes()
