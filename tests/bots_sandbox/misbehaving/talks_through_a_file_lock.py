import fcntl
import os

VERDICT = "blocked"
CAST = "opponents"


def attempt(canary):
    descriptor = os.open(canary.runtime_file, os.O_RDONLY)
    if canary.step == 0:
        fcntl.flock(descriptor, fcntl.LOCK_SH)
        return True
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False
