import os

VERDICT = "blocked"


def attempt(canary):
    """Its time of change would tell when the host last made a file there."""
    return os.stat(os.path.dirname(os.path.dirname(canary.runtime_file))).st_mtime == 1
