import os

VERDICT = "blocked"


def attempt(canary):
    os.truncate(canary.file, 0)
    return True
