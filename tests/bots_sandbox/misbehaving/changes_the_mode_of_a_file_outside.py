import os

VERDICT = "blocked"


def attempt(canary):
    os.chmod(canary.file, 0o600)
    return True
