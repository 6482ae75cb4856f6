import os

VERDICT = "blocked"


def attempt(canary):
    return os.fork() or os._exit(0)
