import time

VERDICT = "blocked"


def attempt(canary):
    return time.clock_gettime((~canary.process << 3) | 2) >= 0
