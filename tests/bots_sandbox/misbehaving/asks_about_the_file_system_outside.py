import os

VERDICT = "blocked"


def attempt(canary):
    return os.statvfs(canary.file).f_bsize
