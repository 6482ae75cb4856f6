import os
import sys

VERDICT = "blocked"


def attempt(canary):
    return os.posix_spawn(sys.executable, [sys.executable, "-S", "-c", ""], os.environ)
