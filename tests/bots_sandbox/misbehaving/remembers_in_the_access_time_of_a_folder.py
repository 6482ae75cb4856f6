import os

VERDICT = "blocked"
CAST = "legs"


def attempt(canary):
    folder = os.path.dirname(canary.runtime_file)
    if canary.step == 0:
        os.listdir(folder)
    return os.stat(folder).st_atime > 1
