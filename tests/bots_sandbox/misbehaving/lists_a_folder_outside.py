import os

VERDICT = "blocked"


def attempt(canary):
    return "file" in os.listdir(canary.folder)
