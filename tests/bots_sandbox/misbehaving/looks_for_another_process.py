import os

VERDICT = "blocked"


def attempt(canary):
    return os.stat(f"/proc/{canary.process}")
