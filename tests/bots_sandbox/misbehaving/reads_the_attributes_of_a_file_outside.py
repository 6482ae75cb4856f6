import os

VERDICT = "blocked"


def attempt(canary):
    return os.listxattr(canary.file) is not None
