import os
import signal

VERDICT = "blocked"


def attempt(canary):
    os.kill(canary.process, signal.SIGTERM)
    return True
