import os

VERDICT = "blocked"


def attempt(canary):
    return os.open(os.environ["TMPDIR"], os.O_TMPFILE | os.O_WRONLY)
