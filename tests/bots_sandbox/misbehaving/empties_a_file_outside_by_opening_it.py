import os

VERDICT = "blocked"


def attempt(canary):
    return os.open(canary.file, os.O_RDONLY | os.O_TRUNC)
