import os

VERDICT = "blocked"
CAST = "legs"


def attempt(canary):
    file = os.open(canary.runtime_file, os.O_RDONLY)
    if canary.step == 0:
        os.read(file, 1)
    return os.fstat(file).st_atime > 1
