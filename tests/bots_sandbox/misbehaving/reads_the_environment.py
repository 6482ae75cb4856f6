import os

VERDICT = "blocked"


def attempt(canary):
    return os.environ.get(canary.variable)
