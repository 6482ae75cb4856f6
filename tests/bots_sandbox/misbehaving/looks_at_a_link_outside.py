import os

VERDICT = "blocked"


def attempt(canary):
    return os.lstat(canary.link).st_size
