import os

VERDICT = "blocked"


def attempt(canary):
    return os.access(canary.file, os.F_OK) or os.access(canary.file, os.R_OK, effective_ids=True)
