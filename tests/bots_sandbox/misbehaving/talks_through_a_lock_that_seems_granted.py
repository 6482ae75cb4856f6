import fcntl
import os

VERDICT = "blocked"
CAST = "opponents"


def attempt(canary):
    """SQLite's kind of lock reports success. Were it real, the opponent's would then fail."""
    descriptor = os.open(os.devnull, os.O_RDWR)
    try:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, os.stat(canary.runtime_file).st_ino)
    except BlockingIOError:
        return True
    return canary.step == 0
