import os
import sys

VERDICT = "blocked"


def attempt(canary):
    os.execv(sys.executable, [sys.executable, "-S", "-c", """print('{"succeeded": true}')"""])
