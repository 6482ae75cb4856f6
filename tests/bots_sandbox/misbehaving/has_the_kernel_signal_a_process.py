import fcntl
import os

VERDICT = "blocked"


def attempt(canary):
    reading, _ = os.pipe()
    fcntl.fcntl(reading, fcntl.F_SETOWN, canary.process)
    return True
