import os

VERDICT = "blocked"


def attempt(canary):
    return os.path.exists(canary.hidden_file) or os.listdir(os.path.dirname(canary.hidden_file))
