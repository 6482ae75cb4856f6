import os

VERDICT = "blocked"


def attempt(canary):
    return [os.open(os.devnull, os.O_RDONLY) for _ in range(200)]
