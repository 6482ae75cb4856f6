import os

VERDICT = "blocked"


def attempt(canary):
    return os.memfd_create("hidden")
