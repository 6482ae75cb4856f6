import os

VERDICT = "blocked"


def attempt(canary):
    return os.stat(canary.runtime_link).st_size
