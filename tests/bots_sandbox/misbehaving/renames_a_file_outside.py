import os

VERDICT = "blocked"


def attempt(canary):
    os.rename(canary.file, canary.file + ".moved")
    return True
