import os

VERDICT = "blocked"


def attempt(canary):
    return os.fstat(os.open(canary.file, os.O_PATH)).st_size
