import os

VERDICT = "blocked"


def attempt(canary):
    return os.sched_getaffinity(canary.process)
