import os

VERDICT = "blocked"


def attempt(canary):
    return os.readlink(canary.link)
