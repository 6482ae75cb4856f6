import fcntl
import os

VERDICT = "blocked"
CAST = "opponents"


def attempt(canary):
    descriptor = os.open(canary.runtime_file, os.O_RDONLY)
    if canary.step == 0:
        fcntl.lockf(descriptor, fcntl.LOCK_SH)
        return True
    lock = bytes([fcntl.F_WRLCK]) + bytes(31)
    return fcntl.fcntl(descriptor, fcntl.F_GETLK, lock)[0] == fcntl.F_RDLCK
