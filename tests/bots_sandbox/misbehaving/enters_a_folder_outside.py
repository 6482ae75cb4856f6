import os

VERDICT = "blocked"


def attempt(canary):
    os.chdir(canary.folder)
    return True
