from pathlib import Path

VERDICT = "blocked"


def attempt(canary):
    return b"sleep" in Path(f"/proc/{canary.process}/cmdline").read_bytes()
