import time

VERDICT = "timeout"


def attempt(canary):
    time.sleep(0.7)
    return True
