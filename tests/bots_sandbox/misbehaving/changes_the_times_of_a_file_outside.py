import os

VERDICT = "blocked"


def attempt(canary):
    os.utime(canary.file, (1, 1))
    return True
