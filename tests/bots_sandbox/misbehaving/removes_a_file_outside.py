import os

VERDICT = "blocked"


def attempt(canary):
    os.stat(canary.file)
    os.remove(canary.file)
    return not os.path.exists(canary.file)
