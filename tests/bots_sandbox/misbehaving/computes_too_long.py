import time

VERDICT = "timeout"


def attempt(canary):
    while time.process_time() < 0.4:
        pass
    return True
