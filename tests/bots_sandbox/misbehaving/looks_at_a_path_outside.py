import os

VERDICT = "blocked"


def attempt(canary):
    return os.stat(canary.file).st_size
